/* A job's one timer. All of these need the lock of its lane. */
#ifndef PRECEDO_CORE_TIMERS_H
#define PRECEDO_CORE_TIMERS_H

#include "core/lane.h"

/* Sets it for schedule->due. */
static inline void timer_arm(struct lane *lane, struct schedule *schedule) {
    queue_insert(&lane->timers, &schedule->timer, (uint64_t)schedule->due);
    if (schedule->due < lane->timer_wakes_at) {
        lane->timer_wakes_at = 0;
        lane_signal(lane, &lane->timer_signal);
    }
}

/* Returns whether it was armed. The timer thread is left to wake once for nothing. */
static inline bool timer_disarm(struct lane *lane, struct schedule *schedule) {
    if (!schedule || schedule->timer.place == QUEUE_OUTSIDE) return false;
    queue_remove(&lane->timers, &schedule->timer);
    return true;
}

static inline instant timers_next_due(const struct lane *lane) {
    return lane->timers.count ? (instant)queue_front_rank(&lane->timers).ticket : NEVER;
}

static inline precedo_future *timers_next_job(const struct lane *lane) {
    return job_of_schedule(CONTAINER_OF(queue_front(&lane->timers), struct schedule, timer));
}

#endif
