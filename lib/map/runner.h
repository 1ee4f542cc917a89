/* The internal jobs that run a loop's items. */
#ifndef PRECEDO_MAP_RUNNER_H
#define PRECEDO_MAP_RUNNER_H

#include "core/attempt.h"
#include "map/loop.h"

/* Makes a runner and its job, which is not submitted. */
precedo_status runner_create(struct loop *loop, unsigned index, const precedo_job *description);

/* With no lock: ends the waiting runners that have nothing left to do. It may leave chores. */
void runners_dismiss_needless(struct loop *loop);

/* Under the loop's lock: the runner that has been parked longest, which the caller must wake; or NULL. */
struct runner *runner_take_parked(struct loop *loop);

/* With no lock. NULL is fine. */
void runner_wake(struct runner *runner);

/* The rest are for a runner's own worker. */

static inline struct range *runner_range(const struct runner *runner) {
    return &runner->loop->ranges[runner->index];
}

/* How a call of the user's code went. */
struct item_end {
    struct outcome outcome;
    bool yielded;
    char *message; /* From malloc, or NULL. */
};

/* Judges the code that it returned, and leaves the attempt as good as new for the next. */
struct item_end runner_end_item(struct attempt *attempt, int code);

/* Whether it has been interrupted, or should give its worker up. */
bool runner_must_leave(struct attempt *attempt);

/* Whether the starvation guard started it. It would never be told to yield, so it runs one item only. */
bool runner_has_one_turn(const struct attempt *attempt);

/* Makes a resting runner busy with an index. False if the loop is closed or has none left. */
bool runner_claim(struct runner *runner, size_t *index);

/* What a resting runner returns from its body: it yields if the loop still needs it. */
int runner_leave(struct runner *runner);

#endif
