#include "core/bound.h"

#include "core/lane.h"

static shared_u64 *count_for(const struct lane *lane, const precedo_future *job) {
    return &lane->executor->unstarted[bound_class(lane->executor, job->item.priority)];
}

/* The victims' queue is the run queue's order turned round. */
static void mark_counted(struct lane *lane, precedo_future *job) {
    struct ration *const ration = job_ration(job);
    ration->counted = true;
    if (lane->executor->options.on_full != PRECEDO_EVICT) return;
    ration->victim.priority = -1 - job->item.priority;
    queue_push_ahead(&lane->victims, &ration->victim);
}

bool bound_try_enter(struct lane *lane, precedo_future *job) {
    shared_u64 *const count = count_for(lane, job);
    uint64_t seen = u64_load(count, RELAXED);
    do {
        if (seen >= lane->executor->options.max_queued) return false;
    } while (!u64_cas(count, &seen, seen + 1, RELAXED));
    mark_counted(lane, job);
    return true;
}

void bound_enter(struct lane *lane, precedo_future *job) {
    u64_add(count_for(lane, job), 1, RELAXED);
    mark_counted(lane, job);
}

OUT_OF_LINE bool bound_leave(struct lane *lane, precedo_future *job) {
    struct ration *const ration = job_ration(job);
    if (!ration || !ration->counted) return false;
    ration->counted = false;
    u64_add(count_for(lane, job), -UINT64_C(1), RELAXED);
    if (ration->victim.place != QUEUE_OUTSIDE) queue_remove(&lane->victims, &ration->victim);

    const unsigned class = bound_class(lane->executor, job->item.priority);
    if (lane->room[class].waiters) {
        u32_add(&lane->room[class].signal, 1, RELAXED);
        lane_wake_later(lane, (struct wake){&lane->room[class].signal, .all = false});
    }
    return true;
}

precedo_future *bound_victim(precedo_executor *executor) {
    for (const struct lane *lane = executor->lanes; lane < executor->lanes + LANES; lane++)
        if (lane->victims.count) return CONTAINER_OF(queue_front(&lane->victims), struct ration, victim)->job;
    return NULL;
}
