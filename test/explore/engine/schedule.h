/* A schedule, as the few points at which it departs from the default move. */
#ifndef PRECEDO_TEST_SCHEDULE_H
#define PRECEDO_TEST_SCHEDULE_H

#include <stdio.h>

#include "machine.h"

/* A longer schedule is taken for a livelock. */
#define MAX_POINTS 20000

/* Each is written as its letter. */
enum move_kind {
    MOVE_RUN = 'r',
    MOVE_TIME_OUT = 't', /* The clock reaches a sleeper's deadline, and it runs. */
    MOVE_CLOCK = 'c',    /* The same, but the current thread carries on. */
    MOVE_SPURIOUS = 's', /* A sleeper wakes for no reason, and runs. */
    MOVE_WAKE = 'w'      /* Of several sleepers, this is the one that a wake finds. */
};

struct move {
    uint8_t kind;
    uint8_t thread;
    uint8_t cost; /* In preemptions. */
};

struct departure {
    unsigned point;
    struct move move;
};

struct schedule_taken {
    unsigned count;
    struct departure departures[MAX_POINTS];
};

/* Written as in "41r2.77t1": a point, a kind and a thread for each departure. "-" has none. */
void schedule_print(const struct schedule_taken *schedule, FILE *file);
bool schedule_parse(struct schedule_taken *schedule, const char *text);

#endif
