#include "core/waiter.h"

#include "base/pool.h"
#include "core/attempt.h"
#include "core/cycle.h"

/* Hearing. The lock of the job's lane is held. */

static void note_ended(struct waiter *waiter, const struct watch *watch) {
    if (waiter->goal == WAIT_FOR_ALL_OR_NEWS && watch->index == 0) {
        waiter->has_news = true;
        return;
    }
    waiter->pending--;
    const bool wins = waiter->goal == WAIT_FOR_ANY ||
                      (waiter->goal == WAIT_FOR_SUCCESS && watch->job->outcome.status == PRECEDO_OK);
    if (wins && waiter->winner == NO_WINNER) waiter->winner = watch->index;
}

static bool is_over(const struct waiter *waiter) {
    return !waiter->pending || waiter->winner != NO_WINNER || (waiter->has_news && !waiter->ready);
}

static void hear(struct listener *listener, precedo_future *job, enum job_event event) {
    struct watch *const watch = CONTAINER_OF(listener, struct watch, listener);
    struct waiter *const waiter = watch->waiter;
    lock_acquire(&waiter->lock);
    if (event == JOB_ENDED && watch->target == watch) note_ended(waiter, watch);
    if (event == JOB_READY && waiter->runs == job_executor(job) && !watch->is_ready) {
        watch->is_ready = true;
        ring_append(&waiter->ready, &watch->ready);
    }
    /* One candidate fewer can leave the rest in a cycle, so a wait for success looks again each time. */
    if (waiter->sleeping &&
        (is_over(waiter) || waiter->ready || (waiter->frames && waiter->goal == WAIT_FOR_SUCCESS))) {
        waiter->sleeping = false;
        lane_signal(job_lane(job), &waiter->signal);
    }
    lock_release(&waiter->lock);
}

/* Setting the watches */

static void add_watch(struct waiter *waiter, struct watch *watch, precedo_future *job, struct watch *target) {
    *watch = (struct watch){
        .listener = {.notify = hear, .events = JOB_READY | JOB_ENDED},
        .waiter = waiter,
        .job = job,
        .target = target ? target : watch,
    };
    if (target) job_retain(job);
    *(waiter->last ? &waiter->last->next : &waiter->first) = watch;
    waiter->last = watch;
}

static bool is_watched_by(const precedo_future *job, const struct waiter *waiter) {
    for (const struct watch *watch = watch_after(job, NULL); watch; watch = watch_after(job, watch))
        if (watch->waiter == waiter) return true;
    return false;
}

static precedo_status add_prerequisites(struct waiter *waiter, struct watch *watch) {
    const struct job_methods *const methods = job_methods(watch->job);
    const enum place place = job_place(watch->job);
    if (!methods->prerequisites || (place != PLACE_BLOCKED && place != PLACE_EXTERNAL)) return PRECEDO_OK;
    size_t count = 0;
    precedo_future *const *const jobs = methods->prerequisites(watch->job, &count);
    for (size_t i = 0; i < count; i++) {
        if (!jobs[i] || job_is_final(jobs[i])) continue;
        struct watch *const more = pool_alloc(POOL_ORDINARY, sizeof *more);
        if (!more) return PRECEDO_NO_RESOURCES;
        add_watch(waiter, more, jobs[i], waiter_needs_all(waiter) ? watch->target : watch);
    }
    return PRECEDO_OK;
}

static bool may_need_timer(const precedo_future *job) {
    const struct schedule *const schedule = job_schedule(job);
    const struct repeat *const repeat = job_repeat(job);
    if (!schedule || job_place(job) == PLACE_ENDED) return false;
    if (schedule->run_limit || (repeat && (repeat->period || repeat->retry_delay > 0))) return true;
    return job_place(job) == PLACE_BLOCKED ? schedule->due || schedule->start_within
                                           : schedule->timer.place != QUEUE_OUTSIDE;
}

static bool needs_this_thread(const precedo_future *job) {
    const struct job_methods *const methods = job_methods(job);
    if (methods->needs_this_thread) return methods->needs_this_thread(job);
    return this_thread.timer_of == job_executor(job) && may_need_timer(job);
}

/* Locked. A deep wait also watches all that its targets need, and looks into each job once. */
static precedo_status start_listening(struct waiter *waiter, struct watch *watch, bool deep) {
    precedo_future *const job = watch->job;
    if (job_is_final(job)) {
        hear(&watch->listener, job, JOB_ENDED);
        return PRECEDO_OK;
    }
    const bool is_known = watch->target != watch && is_watched_by(job, waiter);
    if (is_known && waiter_needs_all(waiter)) return PRECEDO_OK;
    job_add_listener(job, &watch->listener);
    watch->listening = true;
    if (!deep || is_known) return PRECEDO_OK;

    /* Such a job cannot end during this wait, and its work might need a lock that this thread holds. */
    if (needs_this_thread(job))
        return waiter_needs_all(waiter) || !waiter->first->next ? PRECEDO_DEADLOCK : PRECEDO_OK;
    if (job_place(job) == PLACE_QUEUED) hear(&watch->listener, job, JOB_READY);
    return add_prerequisites(waiter, watch);
}

static precedo_status set_watches(struct waiter *waiter, bool deep) {
    precedo_status status = PRECEDO_OK;
    for (struct watch *watch = waiter->first; watch && status == PRECEDO_OK; watch = watch->next) {
        struct lane *const lane = job_lock(watch->job);
        status = start_listening(waiter, watch, deep);
        lane_unlock(lane);
    }
    return status;
}

/* A final job has dropped its watches, but the lock is still needed: hear may be running under it. */
static void stop_listening(struct waiter *waiter) {
    for (struct watch *watch = waiter->first; watch; watch = watch->next) {
        if (!watch->listening) continue;
        struct lane *const lane = job_lock(watch->job);
        if (!job_is_final(watch->job)) ring_remove(&watch->job->listeners, &watch->listener.link);
        lane_unlock(lane);
    }
}

/* The first is on the stack, so that waiting for one job needs no memory. */
static void free_watches(const struct waiter *waiter) {
    for (struct watch *next = waiter->first->next; next;) {
        struct watch *const watch = next;
        next = watch->next;
        if (watch->target != watch) job_release(watch->job);
        pool_free(watch);
    }
}

/* Waiting */

struct turn {
    bool over;
    precedo_future *ready;
    uint32_t signal;
};

static struct turn next_turn(struct waiter *waiter) {
    lock_acquire(&waiter->lock);
    struct turn turn = {.over = is_over(waiter), .signal = u32_load(&waiter->signal, RELAXED)};
    if (!turn.over && waiter->ready) {
        struct watch *const watch = CONTAINER_OF(waiter->ready, struct watch, ready);
        ring_remove(&waiter->ready, &watch->ready);
        watch->is_ready = false;
        turn.ready = watch->job;
    }
    waiter->sleeping = !turn.over && !turn.ready;
    lock_release(&waiter->lock);
    return turn;
}

static precedo_status run_or_sleep(struct waiter *waiter, instant deadline, bool deep) {
    for (bool in_time = true;;) {
        const struct turn turn = next_turn(waiter);
        if (turn.over) return PRECEDO_OK;
        if (!in_time) return PRECEDO_TIMEOUT;
        if (turn.ready) {
            if (!attempt_run_nested(turn.ready)) return PRECEDO_NO_RESOURCES;
        } else if (deep && cycle_would_close(waiter)) {
            return PRECEDO_DEADLOCK;
        } else {
            in_time = futex_wait(&waiter->signal, turn.signal, deadline);
        }
    }
}

precedo_status waiter_wait(precedo_future *const *jobs, size_t count, enum wait_goal goal,
                           precedo_duration timeout, size_t *winner) {
    const instant deadline = deadline_after(timeout);
    const bool deep = this_thread.frame && timeout == PRECEDO_FOREVER;
    struct waiter waiter = {
        .frames = deep ? this_thread.frame : NULL,
        .runs = deep && this_thread.worker ? this_thread.worker->lane->executor : NULL,
        .goal = goal,
        .pending = count - (goal == WAIT_FOR_ALL_OR_NEWS),
        .winner = NO_WINNER,
    };
    struct watch first;
    add_watch(&waiter, &first, jobs[0], NULL);
    size_t watched = 1;
    for (struct watch *more = NULL; watched < count && (more = pool_alloc(POOL_ORDINARY, sizeof *more));
         watched++) {
        add_watch(&waiter, more, jobs[watched], NULL);
        more->index = watched;
    }

    precedo_status status = watched == count ? set_watches(&waiter, deep) : PRECEDO_NO_RESOURCES;
    if (status == PRECEDO_OK) status = run_or_sleep(&waiter, deadline, deep);
    cycle_forget(&waiter);
    stop_listening(&waiter);
    free_watches(&waiter);
    *winner = waiter.winner;
    return is_over(&waiter) ? PRECEDO_OK : status;
}
