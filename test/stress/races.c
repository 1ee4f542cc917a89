#include "races.h"

#include <stdio.h>

#include "tally.h"

static const char *const descriptions[RACE_COUNT] = {
    [RACE_CANCEL_BEAT_WORKER] = "a cancel reached a waiting job first",
    [RACE_WORKER_BEAT_CANCEL] = "a worker took a job just before its cancel",
    [RACE_INTERRUPTED] = "a running job was cancelled",
    [RACE_STOP_CALLBACK] = "a stop callback ran beside its job",
    [RACE_PRIORITY_BEAT_WORKER] = "a new priority reached a waiting job first",
    [RACE_WORKER_BEAT_PRIORITY] = "a worker took a job just before its new priority",
    [RACE_TIMEOUT_BEAT_END] = "a timed get ran out",
    [RACE_END_BEAT_TIMEOUT] = "a job ended during a timed get",
    [RACE_SHUTDOWN_OVERTOOK_SUBMIT] = "a shutdown overtook a submit",
    [RACE_SUBMIT_DURING_DRAIN] = "a job submitted another during a drain",
    [RACE_CALL_DURING_DESTROY] = "a live future was used during destroy",
    [RACE_WORKER_RELEASED_LAST] = "a worker gave up the last reference",
    [RACE_QUEUE_FULL] = "a full queue refused a job",
    [RACE_EVICTED] = "a job was evicted",
    [RACE_EXPIRED] = "a job expired",
    [RACE_OVERRAN] = "a job overran",
    [RACE_RETRIED] = "a job was retried",
    [RACE_TOLD_TO_YIELD] = "a job was told to yield",
    [RACE_NESTED] = "a job ran inside another's wait",
    [RACE_CYCLE] = "a wait for another job closed a cycle",
    [RACE_ORDER_CHECKED] = "a job checked that the one ahead had started",
    [RACE_CALLBACK_IN_TIME] = "a callback was added before the end",
    [RACE_END_BEAT_CALLBACK] = "a job ended just before its callback was added",
    [RACE_CANCEL_BEAT_PROMISE] = "a cancel beat a promise",
    [RACE_PREREQUISITE_PASSED_DOWN] = "a prerequisite's failure ended a job",
    [RACE_DEPENDENT_RAN] = "a job ran after its prerequisites",
    [RACE_GROUP_CANCELLED] = "a group's cancel found members",
    [RACE_GROUP_RELEASED_EARLY] = "a group was released with members left",
    [RACE_COMPLETION_TAKEN] = "a future came out of a completion queue",
    [RACE_COMPLETIONS_DESTROYED_EARLY] = "a completion queue was destroyed with a job to come",
    [RACE_LOOP_SHARED] = "two items of a loop ran at once",
    [RACE_LOOP_CUT_SHORT] = "a loop was cancelled half way",
    [RACE_LOOP_IN_JOB] = "a job ran a loop",
    [RACE_TIMING_BEGAN_LATE] = "timing began with jobs under way",
    [RACE_ACTIVITY_SEEN] = "a worker's activity was read as it ran",
};

static tally counts[RACE_COUNT];

void note_race(enum race race, bool happened) {
    if (happened) tally_add(&counts[race], 1);
}

bool all_races_happened(void) {
    for (int race = 0; race < RACE_COUNT; race++)
        if (!tally_read(&counts[race])) return false;
    return true;
}

void print_races(void) {
    for (int race = 0; race < RACE_COUNT; race++)
        printf("%12llu  %s\n", tally_read(&counts[race]), descriptions[race]);
}
