/* One call of a job's body, from the queue to the job's end or its next wait. */
#ifndef PRECEDO_CORE_ATTEMPT_H
#define PRECEDO_CORE_ATTEMPT_H

#include "core/lane.h"

/* What precedo_yield returns. It means a yield only if precedo_yield was called, so no code is reserved. */
#define YIELD_CODE INT_MIN

/* Locked. Takes a queued job for this thread's worker. A job that jumped the queue is never told to yield.
 * False if it had to be ended instead, which may leave chores. */
bool attempt_begin(struct attempt *attempt, precedo_future *job, bool jumped_queue);

/* Unlocks `held`, runs the body, and ends the job or puts it back. Returns the lane that it did that in,
 * still locked. It may leave chores. */
struct lane *attempt_run(struct attempt *attempt, struct lane *held);

/* Runs the job on this worker, inside a wait, if it is queued. False if the stack is nearly spent. */
bool attempt_run_nested(precedo_future *job);

/* Replaces the stop callback, once any call of it has returned. False if the stop has been requested. */
bool attempt_set_on_stop(struct attempt *attempt, void (*on_stop)(void *), void *context);

/* For a body that times the parts of its work one by one. Forgives an overrun and sets a new limit, from now,
 * or none for 0. Returns what was left of the old one. The job needs a schedule and the timer threads, and
 * any stop callback must have been withdrawn. */
precedo_duration attempt_swap_run_limit(struct attempt *attempt, precedo_duration limit);

/* For a body with upkeep to do that is no part of its job: the run limit stands still between these two.
 * The second takes what the first returned. */
instant attempt_pause_run_limit(const struct attempt *attempt);
void attempt_resume_run_limit(const struct attempt *attempt, instant paused_at);

/* Cheap, and wrong only towards true, but for work that is arriving at this moment. */
static inline bool attempt_may_have_to_yield(const struct attempt *attempt) {
    return lane_may_have_work_above(attempt->worker->lane, u64_load(&attempt->yields_above, RELAXED));
}

/* The exact answer. If true, this worker counts as about to take that work. */
bool attempt_must_yield(struct attempt *attempt);

#endif
