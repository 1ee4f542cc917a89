/* The explorer's machine: threads, futexes and a clock, which stop to ask what happens next before every
 * step that another thread could notice. */
#ifndef PRECEDO_TEST_SCHEDULER_H
#define PRECEDO_TEST_SCHEDULER_H

#include "engine/schedule.h"

struct choice {
    unsigned point;
    unsigned count;
    struct move moves[4 * MAX_THREADS]; /* The first is the default, and costs nothing. */
};

/* Returns the index of the move to make, or ABANDON to end the schedule here. */
typedef int chooser(const struct choice *choice);

#define ABANDON (-1)

/* Runs the scenario once. It follows `schedule` to its last departure, and from there asks `choose`, if that
 * is not NULL, and adds the answers to the schedule. It exits if the scenario fails. */
void scheduler_run(void (*scenario)(void), struct schedule_taken *schedule, chooser *choose);

/* Equal at two choices from which the same things can happen. */
uint64_t scheduler_fingerprint(void);

unsigned scheduler_current_thread(void);

#endif
