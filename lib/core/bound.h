/* The count behind max_queued, and the order of eviction. All of these need the lock of the job's lane. */
#ifndef PRECEDO_CORE_BOUND_H
#define PRECEDO_CORE_BOUND_H

#include "core/executor.h"

static inline bool bound_applies(const precedo_executor *executor, const precedo_future *job) {
    return executor->options.max_queued && !job_has(job, JOB_INTERNAL);
}

/* Which of the two counts a job of this priority is in. */
static inline unsigned bound_class(const precedo_executor *executor, int priority) {
    return executor->options.on_full != PRECEDO_EVICT && is_urgent(executor, priority);
}

/* Counts the job in if there is room. */
bool bound_try_enter(struct lane *lane, precedo_future *job);

/* Counts it in regardless: it had a place before its priority changed. */
void bound_enter(struct lane *lane, precedo_future *job);

/* Returns whether it was counted. */
bool bound_leave(struct lane *lane, precedo_future *job);

/* With both locks: the newest of the least urgent jobs, or NULL. */
precedo_future *bound_victim(precedo_executor *executor);

#endif
