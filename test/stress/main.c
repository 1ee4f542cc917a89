/* Plays rounds until the time is up or the jobs are done, and reports what it reached. */
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "round.h"

#define USAGE                                                                                                \
    "usage: %s [--seconds N] [--jobs N] [--seed N] [--burst N] [--growth MIB]\n"                             \
    "  --seconds, --jobs  run until both are reached (default: 60 seconds if neither is given)\n"            \
    "  --seed             of the first round; it fixes the choices, but not the threads' timing\n"           \
    "  --burst            the most plain jobs that a client submits at once, up to %d\n"                     \
    "  --growth           fail if resident memory grows by more than this after the first tenth\n"

#define REPORT_EVERY PRECEDO_SECONDS(30)

struct settings {
    double seconds, jobs, seed, burst, growth;
};

struct progress {
    precedo_duration start, reported;
    unsigned long long rounds, jobs;
    size_t early_peak, peak; /* Of resident memory between rounds: in the first tenth, and overall. */
};

static bool parse(int argc, char **argv, struct settings *settings) {
    static const struct option options[] = {
        {"seconds", required_argument, NULL, 0}, {"jobs", required_argument, NULL, 0},
        {"seed", required_argument, NULL, 0},    {"burst", required_argument, NULL, 0},
        {"growth", required_argument, NULL, 0},  {0}};
    double *const values[] = {&settings->seconds, &settings->jobs, &settings->seed, &settings->burst,
                              &settings->growth};
    for (int found, index; (found = getopt_long(argc, argv, "", options, &index)) != -1;) {
        if (found != 0) return false;
        char *end;
        *values[index] = strtod(optarg, &end);
        if (end == optarg || *end || !(*values[index] >= 0 && *values[index] < 1e18)) return false;
    }
    if (settings->seconds == 0 && settings->jobs == 0) settings->seconds = 60;
    return optind == argc && settings->burst >= 1 && settings->burst <= MAX_BURST;
}

static double seconds_since(precedo_duration start) {
    return (double)time_since(start) / 1e9;
}

static bool has_done(const struct progress *progress, const struct settings *settings, double share) {
    return seconds_since(progress->start) >= settings->seconds * share &&
           (double)progress->jobs >= settings->jobs * share;
}

static void report(struct progress *progress) {
    progress->reported = time_now();
    printf("%.0f s: %llu jobs in %llu rounds; %.1f MiB resident, at most %.1f, and %.1f in the first tenth\n",
           seconds_since(progress->start), progress->jobs, progress->rounds, (double)resident_bytes() / MIB,
           (double)progress->peak / MIB, (double)progress->early_peak / MIB);
    fflush(stdout);
}

static volatile uint64_t round_seed;

static void say_where_it_stopped(int signal_number) {
    dprintf(STDERR_FILENO, "%s in the round of --seed %llu\n", /* NOLINT: it is about to die anyway. */
            signal_number == SIGALRM ? "Hung" : "Failed", (unsigned long long)round_seed);
    signal(SIGABRT, SIG_DFL);
    abort();
}

static void play(struct progress *progress, const struct settings *settings) {
    round_seed = (uint64_t)settings->seed + progress->rounds++;
    alarm(2 * PATIENCE / PRECEDO_SECONDS(1));
    progress->jobs += play_round(round_seed);
    const size_t resident = resident_bytes();
    if (resident > progress->peak) progress->peak = resident;
    if (!progress->early_peak || !has_done(progress, settings, 0.1)) progress->early_peak = progress->peak;
    if (time_since(progress->reported) > REPORT_EVERY) report(progress);
}

int main(int argc, char **argv) {
    struct settings settings = {.seed = 1, .burst = longest_burst};
    if (!parse(argc, argv, &settings)) {
        fprintf(stderr, USAGE, argv[0], MAX_BURST);
        return 2;
    }
    longest_burst = (unsigned)settings.burst;
    signal(SIGALRM, say_where_it_stopped);
    signal(SIGABRT, say_where_it_stopped);

    struct progress progress = {.start = time_now(), .reported = time_now()};
    while (!has_done(&progress, &settings, 1)) play(&progress, &settings);
    /* A busy machine takes longer to get round to every race. */
    for (const precedo_duration end = time_now(); !all_races_happened() && time_since(end) < PATIENCE;)
        play(&progress, &settings);
    print_races();
    report(&progress);

    const bool grew =
        settings.growth > 0 && (double)(progress.peak - progress.early_peak) > settings.growth * MIB;
    if (grew) fputs("Memory grew.\n", stderr);
    if (!all_races_happened()) fputs("A race never happened.\n", stderr);
    return grew || !all_races_happened();
}
