#include "core/ending.h"

#include <assert.h>
#include <stdlib.h>

#include "core/bound.h"
#include "core/lane.h"
#include "core/place.h"
#include "core/report.h"
#include "os/thread.h"

/* One call of chores_run. It has lists of its own, so that a callback which ends another job deals with that
 * job alone, and not with the thousands that may be waiting behind the callback. */
struct sweep {
    struct job_list work;
    struct job_list callbacks;
    struct sweep *outer;
    unsigned depth;
};

/* Deeper than this, callbacks are handed outwards, so that callbacks which end jobs in a chain
 * use no stack. */
enum {
    MAX_CALLBACK_DEPTH = 4
};

static void list_append_all(struct job_list *list, struct job_list *more) {
    if (!more->first) return;
    *(list->first ? &list->last->next : &list->first) = more->first;
    list->last = more->last;
    more->first = NULL;
}

static void list_append(struct job_list *list, precedo_future *job) {
    job->next = NULL;
    list_append_all(list, &(struct job_list){job, job});
}

static precedo_future *list_take(struct job_list *list) {
    precedo_future *const job = list->first;
    if (job) list->first = job->next;
    return job;
}

/* Turning final */

static bool stays_on(const struct listener *listener) {
    return listener->events & (JOB_SETTLED | JOB_CALLBACK);
}

/* Moves to `remaining` those that have more to hear, and returns whether any stays on. The others may be part
 * of the job's kind, which the user's release can free as soon as the job is final. */
static bool take_listeners(precedo_future *job, struct link **remaining) {
    bool any_stays_on = false;
    while (job->listeners) {
        struct listener *const listener = listener_at(job->listeners);
        ring_remove(&job->listeners, &listener->link);
        if (stays_on(listener) || listener->events & JOB_ENDED) ring_append(remaining, &listener->link);
        any_stays_on |= stays_on(listener);
    }
    return any_stays_on;
}

/* Returns whether the job is kept, now that its listeners have had their say. */
static bool notify_ended(struct lane *lane, precedo_future *job, struct link *listeners, bool keep) {
    lane->keeping = keep;
    while (listeners) {
        struct listener *const listener = listener_at(listeners);
        ring_remove(&listeners, listeners);
        if (stays_on(listener)) ring_append(&job->listeners, &listener->link);
        if (listener->events & JOB_ENDED) listener->notify(listener, job, JOB_ENDED);
    }
    return lane->keeping;
}

void job_stay_on(precedo_future *job, struct listener *listener) {
    assert(!stays_on(listener));
    listener->events = JOB_SETTLED;
    ring_append(&job->listeners, &listener->link);
    struct lane *const lane = job_lane(job);
    if (!lane->keeping) job_retain(job);
    lane->keeping = true;
}

/* Under the lock, so that whoever sees the future final also sees it in the counts, and the
 * other way round. */
static void publish(struct lane *lane, precedo_future *job, uint64_t started) {
    lane->totals.ended[job->outcome.status]++;
    if (job->listeners) job_notify(job, JOB_ENDING);
    struct link *listeners = NULL;
    bool keep = take_listeners(job, &listeners);
    const shared_u32 *const word = futex_low_half(&job->state);

    const uint64_t before = job_turn_final(job, started, keep);
    const bool abandoned = before < 2 * JOB_REFERENCE; /* If neither this nor kept, it may be gone now. */
    if (before & JOB_SLEEPERS) lane_wake_later(lane, (struct wake){word, .all = true});
    if (listeners) keep = notify_ended(lane, job, listeners, keep);

    if (keep || (abandoned && job_has_destructor(job))) {
        list_append(&this_thread.chores, job);
        return;
    }
    if (abandoned) {
        job->next = lane->spent;
        lane->spent = job;
    }
    lane_retire(lane);
}

void job_end(precedo_future *job, struct outcome outcome, char *message, void *result) {
    assert(job_place(job) != PLACE_ENDED);
    struct lane *const lane = job_lane(job);
    const uint64_t started = job_place(job) == PLACE_RUNNING ? JOB_STARTED : 0;
    if (job_is_waiting(job)) {
        job_withdraw(job);
        bound_leave(lane, job);
    }
    const struct details *const details = job_details(job);
    const bool must_drop_arg = details && details->drop_arg;
    assert(!(must_drop_arg && result));

    job->item.place = PLACE_ENDED;
    job->outcome = outcome;
    job->message = message;
    if (!must_drop_arg) job->result = result;
    if (must_drop_arg || report_wants(job)) {
        if (started) job_set_flag(job, JOB_STARTED, true);
        list_append(&this_thread.chores, job);
    } else {
        publish(lane, job, started);
    }
}

bool job_request_stop(precedo_future *job, precedo_status reason) {
    assert(job_place(job) == PLACE_RUNNING);
    struct attempt *const attempt = job->attempt;
    const uint32_t earlier = u32_load(&attempt->stop, RELAXED);
    if (earlier == PRECEDO_CANCELLED) return false;
    u32_store(&attempt->stop, reason, RELEASE);
    if (earlier) return true;

    lane_wake_later(job_lane(job), (struct wake){&attempt->stop, .all = false});
    if (attempt->on_stop) {
        u32_store(&attempt->stopping, true, RELAXED); /* The worker reads it after taking this lock. */
        list_append(&this_thread.chores, job);
    }
    return true;
}

bool job_cancel_locked(precedo_future *job, bool interrupt) {
    if (job_place(job) == PLACE_RUNNING) return interrupt && job_request_stop(job, PRECEDO_CANCELLED);
    if (job_place(job) == PLACE_ENDED) return false;
    job_end_unrun(job, PRECEDO_CANCELLED);
    return true;
}

/* Chores. The job's place cannot change while one is pending, so it says which chore it is. */

static void call_on_stop(precedo_future *job) {
    struct attempt *const attempt = job->attempt;
    struct frame frame;
    frame_enter(&frame, job_executor(job), job);
    attempt->on_stop(attempt->on_stop_context);
    frame_leave(&frame);
    u32_store(&attempt->stopping, false, RELEASE);
    futex_wake_one(&attempt->stopping);
}

static void clean_up_and_publish(precedo_future *job) {
    struct lane *const lane = job_lane(job);
    struct frame frame;
    frame_enter(&frame, lane->executor, job);
    if (job_details(job) && job_details(job)->drop_arg) {
        job_drop_arg(job);
        job->result = NULL;
    }
    if (report_wants(job)) report_failure(lane->executor, job);
    frame_leave(&frame);

    lane_lock(lane);
    publish(lane, job, 0);
    lane_unlock(lane);
}

static void notify_unlocked(precedo_future *job, enum job_event event) {
    struct link *listeners = job->listeners;
    job->listeners = NULL;
    while (listeners) {
        struct listener *const listener = listener_at(listeners);
        ring_remove(&listeners, listeners);
        if (event == JOB_SETTLED && listener->events & JOB_CALLBACK)
            ring_append(&job->listeners, &listener->link);
        if (listener->events & event) listener->notify(listener, job, event);
    }
}

static void call_back_and_retire(precedo_future *job) {
    struct lane *const lane = job_lane(job);
    struct frame frame;
    frame_enter(&frame, lane->executor, NULL);
    notify_unlocked(job, JOB_CALLBACK);
    job_release(job);
    frame_leave(&frame);

    lane_lock(lane);
    lane_retire(lane);
    lane_unlock(lane);
}

static void settle(struct sweep *sweep, precedo_future *job) {
    struct frame frame;
    frame_enter(&frame, job_executor(job), NULL);
    notify_unlocked(job, JOB_SETTLED);
    frame_leave(&frame);
    list_append(&sweep->callbacks, job);
}

static void do_work(struct sweep *sweep) {
    for (;;) {
        list_append_all(&sweep->work, &this_thread.chores);
        precedo_future *const job = list_take(&sweep->work);
        if (!job) return;
        if (job_is_final(job))
            settle(sweep, job);
        else if (job_place(job) == PLACE_RUNNING)
            call_on_stop(job);
        else
            clean_up_and_publish(job);
    }
}

OUT_OF_LINE void chores_run(void) {
    if (!chores_pending()) return;
    struct sweep *const outer = this_thread.sweep;
    struct sweep sweep = {.outer = outer, .depth = outer ? outer->depth + 1 : 0};
    this_thread.sweep = &sweep;
    do_work(&sweep);
    if (outer && sweep.depth >= MAX_CALLBACK_DEPTH) list_append_all(&outer->callbacks, &sweep.callbacks);
    for (precedo_future *job = NULL; (job = list_take(&sweep.callbacks)); do_work(&sweep))
        call_back_and_retire(job);
    this_thread.sweep = outer;
}

/* They get half of the stack that is left. Asking the system where it ends is slow, so a few go unchecked. */
static bool has_stack_for_chores(void) {
    enum {
        UNCHECKED_DEPTH = 8
    };
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (this_thread.chore_depth < UNCHECKED_DEPTH) {
        this_thread.chore_floor = 0;
    } else if (!this_thread.chore_floor) {
        const uintptr_t end = (uintptr_t)thread_stack_end();
        this_thread.chore_floor = end && end < here ? here - (here - end) / 2 : here;
    }
    return here > this_thread.chore_floor;
}

static bool has_chores_behind(void) {
    for (const struct sweep *sweep = this_thread.sweep; sweep; sweep = sweep->outer)
        if (sweep->work.first || chores_pending()) return true;
    return false;
}

bool chores_run_those_behind(void) {
    if (!has_chores_behind()) return true;
    if (!has_stack_for_chores()) return false;
    this_thread.chore_depth++;
    for (struct sweep *sweep = this_thread.sweep; sweep; sweep = sweep->outer) do_work(sweep);
    this_thread.chore_depth--;
    return true;
}

static struct job_list take_callbacks_of(const precedo_executor *executor) {
    struct job_list taken = {0};
    for (struct sweep *sweep = this_thread.sweep; sweep; sweep = sweep->outer) {
        struct job_list others = {0};
        for (precedo_future *job = NULL; (job = list_take(&sweep->callbacks));)
            list_append(job_executor(job) == executor ? &taken : &others, job);
        sweep->callbacks = others;
    }
    return taken;
}

/* Those callbacks may not wait for their own executor, so this nests no deeper than there are executors. */
void chores_finish_those_of(const precedo_executor *executor) {
    chores_run_those_behind();
    for (struct job_list own = take_callbacks_of(executor); own.first; own = take_callbacks_of(executor))
        for (precedo_future *job = NULL; (job = list_take(&own)); chores_run_those_behind())
            call_back_and_retire(job);
}
