/* The search runs backwards from the waiter. The jobs on its thread's stack are stuck until it returns; so is
 * any wait that needs one of them; so are the jobs beneath that wait, and so on. If the waiter itself turns
 * up, there is a cycle. Searches take turns, so of two threads that close a cycle together, the second finds
 * it. */
#include "core/cycle.h"

#include "core/lane.h"

/* Comes before any lane's lock. While it is held no visible waiter can return, so their frames stay put. */
static struct lock cycle_lock;
static uint64_t search; /* Under that lock. */

/* Returns whether that was the last thing that could have ended the wait. */
static bool mark_stuck(struct watch *target) {
    struct waiter *const waiter = target->waiter;
    if (!waiter->visible || target->search == search || job_is_final(target->job)) return false;
    target->search = search;
    if (waiter->search != search) waiter->stuck_targets = 0;
    waiter->search = search;
    waiter->stuck_targets++;
    if (waiter_needs_all(waiter)) return waiter->stuck_targets == 1;

    lock_acquire(&waiter->lock);
    const bool hopeless = waiter->winner == NO_WINNER && waiter->stuck_targets == waiter->pending;
    lock_release(&waiter->lock);
    return hopeless;
}

/* What a search has found stuck, and has yet to follow. */
struct stuck {
    struct waiter *waiters;
    struct watch *prerequisites;
};

/* Where one target is enough, a job that several of them need holds up each, so every path to it counts. */
static void add_prerequisite(struct stuck *stuck, struct watch *watch) {
    if (!watch->waiter->visible || watch->search == search) return;
    watch->search = search;
    watch->next_stuck = stuck->prerequisites;
    stuck->prerequisites = watch;
}

/* Adds to `stuck` what this job holds up for good. Returns whether `origin` is among that. */
static bool spread_from(const precedo_future *job, const struct waiter *origin, struct stuck *stuck) {
    bool reached_origin = false;
    struct lane *const lane = job_lock(job);
    for (struct watch *watch = job_is_final(job) ? NULL : watch_after(job, NULL); watch;
         watch = watch_after(job, watch)) {
        if (watch->target != watch && !waiter_needs_all(watch->waiter)) {
            add_prerequisite(stuck, watch);
        } else if (mark_stuck(watch->target)) {
            reached_origin |= watch->waiter == origin;
            watch->waiter->next_stuck = stuck->waiters;
            stuck->waiters = watch->waiter;
        }
    }
    lane_unlock(lane);
    return reached_origin;
}

static bool leads_back_to(struct waiter *origin) {
    search++;
    origin->next_stuck = NULL;
    for (struct stuck stuck = {.waiters = origin}; stuck.waiters;) {
        const struct frame *frame = stuck.waiters->frames;
        stuck.waiters = stuck.waiters->next_stuck;
        for (; frame; frame = frame->outer)
            if (frame->job && spread_from(frame->job, origin, &stuck)) return true;
        while (stuck.prerequisites) {
            const struct watch *const watch = stuck.prerequisites;
            stuck.prerequisites = watch->next_stuck;
            if (spread_from(watch->target->job, origin, &stuck)) return true;
        }
    }
    return false;
}

bool cycle_would_close(struct waiter *waiter) {
    lock_acquire(&cycle_lock);
    waiter->visible = true;
    const bool closes = leads_back_to(waiter);
    waiter->visible = !closes;
    lock_release(&cycle_lock);
    return closes;
}

void cycle_forget(struct waiter *waiter) {
    if (!waiter->visible) return; /* Only this thread writes it. */
    lock_acquire(&cycle_lock);
    waiter->visible = false;
    lock_release(&cycle_lock);
}

static void reset_cycle_lock(void) {
    cycle_lock = (struct lock){0};
}

AT_LOAD static void reset_cycle_lock_on_fork(void) {
    process_at_fork(reset_cycle_lock);
}
