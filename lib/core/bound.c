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

/* Changes of priority can overfill an allowance. The excess comes out of the other, which bounds the two. */
static uint64_t allowance_for(const precedo_executor *executor, const precedo_future *job) {
    const uint64_t most = executor->options.max_queued;
    const uint64_t others =
        u64_load(&executor->unstarted[!bound_class(executor, job->item.priority)], RELAXED);
    const uint64_t excess = others > most ? others - most : 0;
    return excess < most ? most - excess : 0;
}

bool bound_try_enter(struct lane *lane, precedo_future *job) {
    const uint64_t allowance = allowance_for(lane->executor, job);
    shared_u64 *const count = count_for(lane, job);
    uint64_t seen = u64_load(count, RELAXED);
    do {
        if (seen >= allowance) return false;
    } while (!u64_cas(count, &seen, seen + 1, RELAXED));
    mark_counted(lane, job);
    return true;
}

void bound_enter(struct lane *lane, precedo_future *job) {
    u64_add(count_for(lane, job), 1, RELAXED);
    mark_counted(lane, job);
}

/* They may be under the other lane's lock, so this RELEASE pairs with the ACQUIRE in wait_for_room. */
static void wake_other_class(struct lane *lane, unsigned class) {
    precedo_executor *const executor = lane->executor;
    shared_u32 *const signal =
        &executor->lanes[executor->options.urgent_workers && !class].room[!class].signal;
    u32_add(signal, 1, RELEASE);
    lane_wake_later(lane, (struct wake){signal, .all = false});
}

OUT_OF_LINE bool bound_leave(struct lane *lane, precedo_future *job) {
    struct ration *const ration = job_ration(job);
    if (!ration || !ration->counted) return false;
    ration->counted = false;
    const precedo_executor_options *const options = &lane->executor->options;
    const bool was_overfull = u64_add(count_for(lane, job), -UINT64_C(1), RELAXED) > options->max_queued;
    if (ration->victim.place != QUEUE_OUTSIDE) queue_remove(&lane->victims, &ration->victim);

    const unsigned class = bound_class(lane->executor, job->item.priority);
    if (was_overfull && options->on_full == PRECEDO_BLOCK) wake_other_class(lane, class);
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
