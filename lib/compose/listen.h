/* What the listeners of this layer have in common. */
#ifndef PRECEDO_COMPOSE_LISTEN_H
#define PRECEDO_COMPOSE_LISTEN_H

#include "base/pool.h"
#include "core/lane.h"

/* Memory for a record that goes with a job, from the same pool as the job's own. */
static inline void *alloc_for(const struct lane *lane, size_t size) {
    return pool_alloc(lane_is_urgent(lane) ? POOL_URGENT : POOL_ORDINARY, size);
}

static inline void *alloc_beside(const precedo_future *job, size_t size) {
    return alloc_for(job_lane(job), size);
}

/* Adds a listener to a job that has been submitted. False if it is final. No lock may be held. */
static inline bool listen_unless_final(precedo_future *job, struct listener *listener) {
    struct lane *const lane = job_lock(job);
    const bool in_time = !job_is_final(job);
    if (in_time) job_add_listener(job, listener);
    lane_unlock(lane);
    return in_time;
}

#endif
