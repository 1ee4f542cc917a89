/* Runs the scenarios on Relacy, then weakens each ordering in the core in turn and expects a failure. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/atomic.h"
#include "scenario.h"
#include "weak/relacy.h"
#include "weak/sites.h"

enum {
    SCHEDULES = 500,       /* For each scenario in each model, unless the command line says otherwise. */
    FIRST_SCHEDULES = 50,  /* A weakening gets this many of each scenario that reaches it, */
    MOST_SCHEDULES = 3200, /* then four times as many each round, up to this. */
    MESSAGE_SIZE = 256
};

static const struct scenario *listed[MAX_SCENARIOS];
static size_t scenario_count;
static unsigned tried, caught;

/* In a process of its own, since a failure may be a crash. Returns NULL, or what went wrong. */
static const char *run_apart(struct trial trial) {
    static char *message;
    if (!message)
        message = mmap(NULL, MESSAGE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(stdout);
    const pid_t child = message == MAP_FAILED ? -1 : fork();
    if (child == 0) {
        if (!trial.shows_history) dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        const char *const failure = relacy_run(&trial);
        snprintf(message, MESSAGE_SIZE, "%s", failure ? failure : "");
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        perror("weak");
        exit(EXIT_FAILURE);
    }
    if (status != 0) return "a crash or a failed assertion";
    return *message ? message : NULL;
}

/* As it is written */

static bool passes_in(enum model model, const char *description, unsigned schedules) {
    size_t passed = 0;
    for (size_t i = 0; i < scenario_count; i++) {
        sites_survey(i);
        const char *const failure =
            run_apart((struct trial){listed[i]->run, model, RELAXED, schedules, .shows_history = true});
        if (failure) printf("FAILED %s: %s\n", listed[i]->name, failure);
        passed += !failure;
    }
    sites_survey(MAX_SCENARIOS);
    printf("%zu of %zu scenarios pass %u schedules with %s\n", passed, scenario_count, schedules,
           description);
    return passed == scenario_count;
}

/* Weakened */

/* `among` says which scenarios are worth trying, or is NULL for all. */
static void expect_failure(struct trial trial, const bool *among) {
    tried++;
    for (trial.schedules = FIRST_SCHEDULES; trial.schedules <= MOST_SCHEDULES; trial.schedules *= 4) {
        for (size_t i = 0; i < scenario_count; i++) {
            trial.scenario = listed[i]->run;
            const char *const failure = !among || among[i] ? run_apart(trial) : NULL;
            if (!failure) continue;
            printf("caught by %s: %.40s\n", listed[i]->name, failure);
            caught++;
            return;
        }
    }
    puts("NOT CAUGHT");
}

static const char *name_of(int order) {
    static const char *const names[] = {[RELAXED] = "RELAXED",
                                        [ACQUIRE] = "ACQUIRE",
                                        [RELEASE] = "RELEASE",
                                        [ACQ_REL] = "ACQ_REL",
                                        [SEQ_CST] = "SEQ_CST"};
    return names[order];
}

static void weaken_to(const struct site *site, int order) {
    char what[128];
    snprintf(what, sizeof what, "%s: %s %s", site->function, site->operation, site->word);
    printf("%-60s %s to %s  ", what, name_of(site->needed), name_of(order));
    sites_weaken(site, order);
    expect_failure((struct trial){.model = MODEL_C11}, site->reached_by);
    sites_weaken(NULL, RELAXED);
}

static void weaken_by_one_step(const struct site *site) {
    switch (site->needed) {
    case SEQ_CST: weaken_to(site, strcmp(site->operation, "load") == 0 ? ACQUIRE : ACQ_REL); break;
    case ACQ_REL:
        weaken_to(site, ACQUIRE);
        weaken_to(site, RELEASE);
        break;
    case RELAXED: break;
    default: weaken_to(site, RELAXED);
    }
}

static void drop_fence(int order, const char *name) {
    printf("%-60s %-20s", name, "left out");
    expect_failure((struct trial){.model = MODEL_FENCES, .dropped_fence = order}, NULL);
}

static bool is_in_the_core(const struct site *site) {
    return strstr(site->file, "/lib/base/") || strstr(site->file, "/lib/core/");
}

int main(int argc, char **argv) {
    char *rest = NULL;
    const unsigned long schedules = argc > 1 ? strtoul(argv[1], &rest, 10) : SCHEDULES;
    if (argc > 2 || (rest && *rest) || schedules < 1 || schedules > 100000000) {
        fputs("usage: test_weak [SCHEDULES for each scenario]\n", stderr);
        return 2;
    }
    for (const struct scenario *scenario = scenarios; scenario; scenario = scenario->next)
        if (scenario->size != BROKEN && scenario_count < MAX_SCENARIOS) listed[scenario_count++] = scenario;
    if (!sites_open() || scenario_count == MAX_SCENARIOS) {
        fputs("weak: no room for the scenarios\n", stderr);
        return EXIT_FAILURE;
    }
    if (!passes_in(MODEL_C11, "the orderings as stated", (unsigned)schedules) ||
        !passes_in(MODEL_FENCES, "libck's fences in their place", (unsigned)schedules))
        return EXIT_FAILURE;
    sites_weaken(NULL, RELAXED);
    if (!passes_in(MODEL_C11, "no ordering to spare", (unsigned)schedules)) return EXIT_FAILURE;

    for (size_t i = 0; site_at(i); i++)
        if (is_in_the_core(site_at(i))) weaken_by_one_step(site_at(i));
    drop_fence(RELEASE, "atomic_backend.h: ck_pr_fence_release");
    drop_fence(ACQUIRE, "atomic_backend.h: ck_pr_fence_acquire");
    drop_fence(SEQ_CST, "atomic_backend.h: ck_pr_fence_atomic_load");
    drop_fence(ASYMMETRIC_FENCE, "fence.h: fence_light and fence_heavy");
    printf("%u of %u weakenings caught\n", caught, tried);
    return caught == tried ? EXIT_SUCCESS : EXIT_FAILURE;
}
