#include "core/place.h"

#include <assert.h>

#include "core/bound.h"
#include "core/lane.h"
#include "core/timers.h"

static bool guards_against_starvation(const struct lane *lane) {
    return lane->executor->options.oldest_every != 0;
}

static void list_by_age(struct lane *lane, precedo_future *job) {
    queue_insert(&lane->by_age, &job_ration(job)->age, (uint64_t)job_details(job)->ready_at);
}

OUT_OF_LINE static void unlist_by_age(struct lane *lane, precedo_future *job) {
    queue_remove(&lane->by_age, &job_ration(job)->age);
}

static void note_ready(struct lane *lane, precedo_future *job) {
    lane_note_queue_length(lane);
    if (job->listeners) job_notify(job, JOB_READY);
    struct details *const details = job_details(job);
    if (!details) return;

    if (guards_against_starvation(lane) || executor_observer(lane->executor)) details->ready_at = clock_now();
    if (guards_against_starvation(lane)) list_by_age(lane, job);
    struct schedule *const schedule = job_schedule(job);
    if (schedule && schedule->start_within && !job_has(job, JOB_STARTED)) {
        schedule_set_due(schedule, clock_now(), schedule->start_within);
        timer_arm(lane, schedule);
    }
}

static void push(struct lane *lane, precedo_future *job) {
    lane_collect(lane); /* Its equals in the inbox are older. */
    queue_push(&lane->queue, &job->item);
}

void job_enqueue(precedo_future *job) {
    struct lane *const lane = job_lane(job);
    push(lane, job);
    note_ready(lane, job);
}

void job_requeue(precedo_future *job, uint64_t ticket) {
    struct lane *const lane = job_lane(job);
    queue_insert(&lane->queue, &job->item, ticket);
    note_ready(lane, job);
}

/* Listing them all would cost each cancel of a delayed job two more cache misses. */
static void hold(struct lane *lane, precedo_future *job, enum place place) {
    job->item.place = place;
    job->item.link.next = NULL;
    if (place == PLACE_BLOCKED || job_may_wait_forever(job)) ring_append(&lane->held, &job->item.link);
    lane->held_count++;
}

static void unhold(struct lane *lane, precedo_future *job) {
    if (job->item.link.next) ring_remove(&lane->held, &job->item.link);
    lane->held_count--;
    job->item.place = PLACE_NOWHERE;
}

void job_enqueue_when_due(precedo_future *job) {
    struct schedule *const schedule = job_schedule(job);
    if (!schedule || !schedule->due) {
        job_enqueue(job);
        return;
    }
    hold(job_lane(job), job, PLACE_DELAYED);
    timer_arm(job_lane(job), schedule);
}

void job_block(precedo_future *job) {
    hold(job_lane(job), job, PLACE_BLOCKED);
}

void job_unblock(precedo_future *job) {
    assert(job_place(job) == PLACE_BLOCKED);
    unhold(job_lane(job), job);
    job_enqueue_when_due(job);
}

void job_withdraw(precedo_future *job) {
    assert(job_is_waiting(job));
    struct lane *const lane = job_lane(job);
    if (job_place(job) == PLACE_QUEUED) {
        queue_remove(&lane->queue, &job->item);
        if (guards_against_starvation(lane)) unlist_by_age(lane, job);
    } else {
        unhold(lane, job);
    }
    timer_disarm(lane, job_schedule(job));
}

bool job_may_wait_forever(const precedo_future *job) {
    const bool held = job_place(job) == PLACE_DELAYED || job_place(job) == PLACE_BLOCKED;
    const struct schedule *const schedule = job_schedule(job);
    return job_is_periodic(job) || (held && schedule && schedule->due == NEVER);
}

void job_rehome(precedo_future *job) {
    struct lane *const from = job_lane(job);
    struct lane *const to = lane_for(from->executor, job->item.priority);
    if (from == to) return;

    const enum place place = job_place(job);
    if (place == PLACE_DELAYED || place == PLACE_BLOCKED) {
        unhold(from, job);
        hold(to, job, place);
    }
    if (timer_disarm(from, job_schedule(job))) timer_arm(to, job_schedule(job));
    from->live--;
    to->live++;
    ptr_store(&job->lane, to, RELAXED);
    if (job->listeners) job_notify(job, JOB_MOVED);
}

/* It keeps its age and its deadline to start. */
static void move_within_queues(precedo_future *job, int priority) {
    struct lane *const from = job_lane(job);
    queue_remove(&from->queue, &job->item);
    job->item.priority = priority;
    job_rehome(job);

    struct lane *const to = job_lane(job);
    push(to, job);
    lane_note_queue_length(to);
    if (from != to && guards_against_starvation(to)) {
        unlist_by_age(from, job);
        list_by_age(to, job);
    }
}

void job_reprioritise(precedo_future *job, int priority) {
    assert(job_place(job) != PLACE_ENDED);
    const bool counted = bound_leave(job_lane(job), job);
    if (job_place(job) == PLACE_QUEUED) {
        move_within_queues(job, priority);
    } else {
        job->item.priority = priority;
        if (job_is_waiting(job)) job_rehome(job);
    }
    if (counted) bound_enter(job_lane(job), job);

    if (job_place(job) == PLACE_RUNNING && u64_load(&job->attempt->yields_above, RELAXED) != UINT64_MAX)
        u64_store(&job->attempt->yields_above, urgency_of(priority), RELAXED);
}
