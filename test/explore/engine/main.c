/* The explorer's command line. Each scenario is searched in a process of its own. */
#include <fnmatch.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "engine/report.h"
#include "engine/scheduler.h"
#include "engine/search.h"
#include "scenario.h"

static const char usage[] =
    "usage: test_explore [OPTION]... [PATTERN]...\n"
    "Searches the schedules of the scenarios whose names match, or of all.\n"
    "  --deeper N         allow N more preemptions than usual (2 for a small scenario, 1 for a large one)\n"
    "  --random N         then try N random schedules of each (default 1000)\n"
    "  --seed N           for the random schedules (default 1)\n"
    "  --jobs N           search N scenarios at once (default 1)\n"
    "  --no-merge         go on with a schedule even when it reaches a state that has been searched\n"
    "  --replay SCHEDULE  run that schedule alone, and show each switch\n"
    "  --list             only name the scenarios\n";

static struct {
    uint64_t deeper, random, seed, jobs;
    bool no_merge, replay, list;
} options = {.random = 1000, .seed = 1, .jobs = 1};

/* Shallow searches come first, so that a bug shows up in its simplest schedule. */
static void search(const struct scenario *scenario) {
    const unsigned preemptions = (unsigned)(scenario->size == SMALL ? 2 : 1) + (unsigned)options.deeper;
    uint64_t schedules = 0;
    for (unsigned bound = 0; bound <= preemptions; bound++)
        schedules = search_exhaustively(scenario->run, bound, !options.no_merge);
    search_at_random(scenario->run, options.seed, options.random);

    const char *const missed = scenario_missed_outcome();
    if (missed) {
        printf("FAILED %s: every schedule agreed on %s\n", scenario->name, missed);
        exit(EXIT_FOUND_BUG);
    }
    printf("ok %-48s %9" PRIu64 " schedules to %u preemptions, %" PRIu64 " random, %.2f s\n", scenario->name,
           schedules, preemptions, options.random, (double)clock() / CLOCKS_PER_SEC);
}

static void start(const struct scenario *scenario) {
    fflush(stdout);
    const pid_t child = fork();
    if (child < 0) {
        perror("fork");
        exit(EXIT_BAD_USE);
    }
    if (child > 0) return;
    report_begin(scenario->name, &current_schedule);
    report_narrates = options.replay;
    if (options.replay)
        scheduler_run(scenario->run, &current_schedule, NULL);
    else
        search(scenario);
    exit(EXIT_SUCCESS);
}

static bool one_fails(void) {
    int status = 0;
    return wait(&status) < 0 || status != 0;
}

static bool is_chosen(const struct scenario *scenario, char *const *patterns) {
    for (char *const *pattern = patterns; *pattern; pattern++)
        if (fnmatch(*pattern, scenario->name, 0) == 0) return true;
    return !*patterns && scenario->size != BROKEN;
}

static int run_scenarios(char *const *patterns) {
    unsigned chosen = 0;
    unsigned running = 0;
    unsigned failed = 0;
    for (const struct scenario *scenario = scenarios; scenario; scenario = scenario->next) {
        if (!is_chosen(scenario, patterns)) continue;
        chosen++;
        if (options.list) {
            puts(scenario->name);
            continue;
        }
        for (; running >= options.jobs; running--) failed += one_fails();
        start(scenario);
        running++;
    }
    for (; running > 0; running--) failed += one_fails();
    if (!chosen) {
        fputs("No scenario matches. --list names them.\n", stderr);
        return EXIT_BAD_USE;
    }
    if (!options.list) printf("%u of %u scenarios passed\n", chosen - failed, chosen);
    return failed ? EXIT_FOUND_BUG : EXIT_SUCCESS;
}

static bool parse_number(const char *text, uint64_t most, uint64_t *number) {
    char *rest = NULL;
    *number = strtoull(text, &rest, 10);
    return *text >= '0' && *text <= '9' && !*rest && *number <= most;
}

static bool take_option(int letter) {
    switch (letter) {
    case 'd': return parse_number(optarg, 10, &options.deeper);
    case 'r': return parse_number(optarg, UINT64_MAX, &options.random);
    case 's': return parse_number(optarg, UINT64_MAX, &options.seed);
    case 'j': return parse_number(optarg, 1024, &options.jobs) && options.jobs > 0;
    case 'n': return options.no_merge = true;
    case 'l': return options.list = true;
    case 'p': return options.replay = schedule_parse(&current_schedule, optarg);
    default: return false;
    }
}

int main(int argc, char **argv) {
    static const struct option known[] = {
        {"deeper", required_argument, NULL, 'd'},
        {"random", required_argument, NULL, 'r'},
        {"seed", required_argument, NULL, 's'},
        {"jobs", required_argument, NULL, 'j'},
        {"no-merge", no_argument, NULL, 'n'},
        {"replay", required_argument, NULL, 'p'},
        {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int letter = 0; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (take_option(letter)) continue;
        fputs(usage, letter == 'h' ? stdout : stderr);
        return letter == 'h' ? EXIT_SUCCESS : EXIT_BAD_USE;
    }
    return run_scenarios(argv + optind);
}
