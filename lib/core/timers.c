/* Most timers are set far ahead and cancelled long before they fire. So only those that are near are kept in
 * exact order. A distant one is queued under a coarse tick at which to look at it again, which many share:
 * that makes it O(1) to set and to cancel, as in a timing wheel. */
#include "core/timers.h"

#include "core/lane.h"

enum {
    TICK_SHIFT = 30, /* About a second, so that an int counts 73 years of them. */
    LEAD_TICKS = 2,  /* Time enough to sort millions before the first is due. */
    NEAR = INT_MIN   /* In place of a tick. */
};

static int tick_of(instant time) {
    return time >> TICK_SHIFT < INT_MAX ? (int)(time >> TICK_SHIFT) : INT_MAX;
}

/* Rounded down by up to half the distance, so a timer is looked at a few times at most in its life. */
static int tick_to_review(instant due, instant now) {
    const int latest = tick_of(due) - LEAD_TICKS;
    const int distance = latest - tick_of(now);
    if (distance < 2) return NEAR;
    const int grain = 1 << (30 - __builtin_clz((unsigned)distance));
    return latest - latest % grain;
}

static struct schedule *front_of(const struct queue *timers) {
    return CONTAINER_OF(queue_front(timers), struct schedule, timer);
}

static instant next_review(const struct lane *lane) {
    return lane->distant_timers.count
               ? (instant)queue_front_rank(&lane->distant_timers).priority << TICK_SHIFT
               : NEVER;
}

static instant next_firing(const struct lane *lane) {
    return lane->near_timers.count ? (instant)queue_front_rank(&lane->near_timers).ticket : NEVER;
}

instant timers_next_due(const struct lane *lane) {
    return next_firing(lane) < next_review(lane) ? next_firing(lane) : next_review(lane);
}

void timer_arm(struct lane *lane, struct schedule *schedule) {
    schedule->timer.priority = tick_to_review(schedule->due, schedule->set_at);
    if (schedule->timer.priority == NEAR)
        queue_insert(&lane->near_timers, &schedule->timer, (uint64_t)schedule->due);
    else
        queue_push(&lane->distant_timers, &schedule->timer);

    if (timers_next_due(lane) < lane->timer_wakes_at) {
        lane->timer_wakes_at = 0;
        lane_signal(lane, &lane->timer_signal);
    }
}

OUT_OF_LINE static void remove_timer(struct lane *lane, struct queue_item *timer) {
    queue_remove(timer->priority == NEAR ? &lane->near_timers : &lane->distant_timers, timer);
}

bool timer_disarm(struct lane *lane, struct schedule *schedule) {
    if (!schedule || schedule->timer.place == QUEUE_OUTSIDE) return false;
    remove_timer(lane, &schedule->timer);
    return true;
}

precedo_future *timers_take_due(struct lane *lane, instant now) {
    const bool fires = next_firing(lane) <= now;
    struct schedule *const schedule = front_of(fires ? &lane->near_timers : &lane->distant_timers);
    timer_disarm(lane, schedule);
    if (fires) return job_of_schedule(schedule);
    schedule->set_at = now;
    timer_arm(lane, schedule);
    return NULL;
}

precedo_future *timers_take_any(struct lane *lane) {
    const struct queue *const timers = lane->near_timers.count ? &lane->near_timers : &lane->distant_timers;
    if (!timers->count) return NULL;
    struct schedule *const schedule = front_of(timers);
    timer_disarm(lane, schedule);
    return job_of_schedule(schedule);
}
