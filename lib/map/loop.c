/* A loop's future: how it begins, how it is steered and how it ends. */
#include "map/loop.h"

#include <precedo/future.h>
#include <stdlib.h>
#include <string.h>

#include "core/ending.h"
#include "core/lane.h"
#include "core/place.h"
#include "core/submit.h"
#include "map/runner.h"

static struct loop *loop_of(const precedo_future *future) {
    return CONTAINER_OF(job_kind(future), struct loop, kind);
}

/* Ending */

static void recall_runners(struct loop *loop) {
    for (unsigned i = 0; i < loop->runner_count; i++) range_recall(&loop->ranges[i]);
}

void loop_halt(struct loop *loop, enum loop_phase phase) {
    if (phase <= loop_phase(loop)) return;
    u32_store(&loop->phase, phase, RELAXED);
    recall_runners(loop);
}

static bool overrules(const struct loop *loop, size_t index, precedo_status status, enum loop_phase phase) {
    if (status == PRECEDO_CANCELLED || loop->outcome.status == PRECEDO_OK) return true;
    return loop_phase(loop) != LOOP_ABANDONED && (phase == LOOP_ABANDONED || index < loop->failed_index);
}

void loop_fail(struct loop *loop, size_t index, struct outcome outcome, char *message,
               enum loop_phase phase) {
    char *unused = message;
    lock_acquire(&loop->lock);
    if (overrules(loop, index, outcome.status, phase)) {
        unused = loop->message;
        loop->outcome = outcome;
        loop->message = message;
        loop->failed_index = index;
    }
    loop_halt(loop, phase);
    lock_release(&loop->lock);
    free(unused);
}

/* Locked. The loop waited until its first runner started, and ran for as long as they did together. */
static void gather_times(const struct loop *loop) {
    struct details *const whole = job_details(loop->future);
    for (unsigned i = 0; i < loop->runner_count; i++) {
        const struct details *const part = job_details(loop->jobs[i]);
        if (!part->ran) continue;
        if (!whole->ran || part->waited < whole->waited) whole->waited = part->waited;
        whole->ran += part->ran;
    }
}

/* With the runners gone only a cancel can change the outcome, and that holds the lane's lock. */
static void end(struct loop *loop) {
    precedo_future *const future = loop->future;
    struct frame frame;
    frame_enter(&frame, loop->executor, future);
    void *const result = loop->methods->conclude ? loop->methods->conclude(loop) : NULL;
    frame_leave(&frame);

    struct lane *const lane = job_lock(future);
    gather_times(loop);
    job_end(future, loop->outcome, loop->message, result);
    lane_unlock(lane);
}

void loop_note_runner_ended(struct loop *loop) {
    lock_acquire(&loop->lock);
    const bool last = --loop->live == 0;
    lock_release(&loop->lock);
    if (last) end(loop);
}

static void destroy(precedo_future *future) {
    struct loop *const loop = loop_of(future);
    for (unsigned i = 0; i < loop->runner_count; i++) job_release(loop->jobs[i]);
    free(loop->ranges);
    free(loop);
}

/* Steering */

/* With both lanes locked. A runner that is ending counts as running: its thread may be the one to end the
 * loop. */
static bool may_cancel(struct loop *loop, bool interrupt) {
    if (job_place(loop->future) == PLACE_ENDED) return false;
    unsigned waiting = 0;
    for (unsigned i = 0; i < loop->runner_count; i++) waiting += job_is_waiting(loop->jobs[i]);
    lock_acquire(&loop->lock);
    const bool all_waiting = waiting && waiting == loop->live;
    const bool may = loop->outcome.status != PRECEDO_CANCELLED && (interrupt || all_waiting);
    lock_release(&loop->lock);
    return may;
}

static bool cancel(precedo_future *future, bool interrupt) {
    struct loop *const loop = loop_of(future);
    executor_lock(loop->executor);
    const bool cancelled = may_cancel(loop, interrupt);
    if (cancelled) {
        loop_fail(loop, 0, (struct outcome){.status = PRECEDO_CANCELLED}, NULL, LOOP_ABANDONED);
        for (unsigned i = 0; i < loop->runner_count; i++) job_cancel_locked(loop->jobs[i], true);
    }
    executor_unlock(loop->executor);
    chores_run();
    return cancelled;
}

static precedo_status set_priority(precedo_future *future, int priority) {
    struct loop *const loop = loop_of(future);
    executor_lock(loop->executor);
    const bool in_time = job_place(future) != PLACE_ENDED;
    if (in_time) {
        job_reprioritise(future, priority);
        for (unsigned i = 0; i < loop->runner_count; i++)
            if (job_place(loop->jobs[i]) != PLACE_ENDED) job_reprioritise(loop->jobs[i], priority);
        lock_acquire(&loop->lock);
        recall_runners(loop); /* So that they notice. */
        lock_release(&loop->lock);
    }
    executor_unlock(loop->executor);
    return in_time ? PRECEDO_OK : PRECEDO_TOO_LATE;
}

/* Asking */

static precedo_status position(const precedo_future *future, size_t *ahead) {
    const struct loop *const loop = loop_of(future);
    size_t least = SIZE_MAX;
    for (unsigned i = 0; i < loop->runner_count; i++) {
        size_t count = 0;
        if (precedo_future_position(loop->jobs[i], &count) == PRECEDO_OK)
            least = count < least ? count : least;
        else if (!job_is_final(loop->jobs[i]))
            return PRECEDO_TOO_LATE;
    }
    if (least == SIZE_MAX) return PRECEDO_TOO_LATE;
    *ahead = least;
    return PRECEDO_OK;
}

static double progress(const precedo_future *future) {
    if (job_progress(future) == 1) return 1;
    struct loop *const loop = loop_of(future);
    lock_acquire(&loop->lock);
    const double share = loop->count ? loop->methods->progress(loop) : 0;
    lock_release(&loop->lock);
    return share < 1 ? share : 1;
}

static precedo_future *const *prerequisites(const precedo_future *future, size_t *count) {
    *count = loop_of(future)->runner_count;
    return loop_of(future)->jobs;
}

/* Beginning */

unsigned loop_most_runners(const precedo_executor *executor, int priority) {
    return is_urgent(executor, priority) ? executor_all_workers(executor) : executor->options.workers;
}

/* Only the first runner is submitted, as a job that max_queued counts, and blocked so as to miss the inbox.
 * The future and the other runners are let in under the same lock, so nobody sees a part of a loop. */
static void admit_the_rest(struct listener *admission, precedo_future *first, enum job_event event) {
    (void)event;
    struct loop *const loop = CONTAINER_OF(admission, struct loop, admission);
    struct lane *const lane = job_lane(first);
    job_set_flag(first, JOB_INTERNAL, true); /* The future will report any failure. */
    loop->future->item.place = PLACE_EXTERNAL;
    lane_accept(lane, loop->future);
    job_unblock(first);
    for (unsigned i = 1; i < loop->runner_count; i++) {
        job_enqueue(loop->jobs[i]);
        lane_accept(lane, loop->jobs[i]);
    }
}

static bool allocate_runners(struct loop *loop) {
    const size_t count = loop->runner_count;
    const size_t size = count * (sizeof(struct range) + sizeof(struct runner) + sizeof(precedo_future *));
    loop->ranges = aligned_alloc(CACHE_LINE, (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE);
    if (!loop->ranges) return false;
    memset(loop->ranges, 0, size);
    loop->runners = (struct runner *)(loop->ranges + count);
    loop->jobs = (precedo_future **)(loop->runners + count);
    loop->ranges[0].end = loop->count; /* The others steal, so a lone worker goes in order. */
    loop->live = loop->runner_count;
    return true;
}

static precedo_status create_jobs(struct loop *loop, const precedo_job *description) {
    const precedo_job whole = {.priority = description->priority,
                               .drop_result = description->drop_result,
                               .label = description->label,
                               .tag = description->tag};
    const struct job_role role = {.kind = &loop->kind, .place = PLACE_EXTERNAL};
    precedo_future *future = NULL;
    precedo_status status = job_create(loop->executor, &whole, role, &future);
    if (status == PRECEDO_OK) loop->future = future;
    for (unsigned i = 0; i < loop->runner_count && status == PRECEDO_OK; i++)
        status = runner_create(loop, i, description);
    return status;
}

/* job_submit frees the job that it refuses. */
static precedo_status submit_first_runner(struct loop *loop, precedo_future **out) {
    loop->admission = (struct listener){.notify = admit_the_rest, .events = JOB_ACCEPTED};
    job_add_listener(loop->jobs[0], &loop->admission);
    job_retain(loop->future);
    *out = loop->future;
    const struct job_role role = {.place = PLACE_BLOCKED};
    const precedo_status status = job_submit(loop->jobs[0], &(precedo_job){0}, role, NULL);
    if (status == PRECEDO_OK) return status;
    loop->jobs[0] = *out = NULL;
    return status;
}

static void unmake(struct loop *loop) {
    for (unsigned i = 0; i < loop->runner_count; i++)
        if (loop->jobs[i]) job_free(loop->jobs[i]);
    if (loop->future) job_free(loop->future);
    free(loop->ranges);
}

precedo_status loop_submit(precedo_executor *executor, struct loop *loop, const precedo_job *description,
                           precedo_future **out) {
    static const struct job_methods methods = {.cancel = cancel,
                                               .set_priority = set_priority,
                                               .position = position,
                                               .progress = progress,
                                               .prerequisites = prerequisites,
                                               .needs_this_thread = called_for,
                                               .destroy = destroy};
    loop->kind.methods = &methods;
    loop->executor = executor;
    if (!allocate_runners(loop)) return PRECEDO_NO_RESOURCES;
    const bool empty = loop_phase(loop) != LOOP_OPEN;
    precedo_status status = create_jobs(loop, description);
    if (status == PRECEDO_OK) status = submit_first_runner(loop, out);
    if (status != PRECEDO_OK) {
        unmake(loop);
    } else if (empty) {
        runners_dismiss_needless(loop);
        chores_run();
    }
    return status;
}
