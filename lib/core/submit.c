#include "core/submit.h"

#include <string.h>

#include "base/pool.h"
#include "core/bound.h"
#include "core/ending.h"
#include "core/lane.h"
#include "core/place.h"
#include "core/registry.h"
#include "core/timer_thread.h"

/* Making */

static bool is_valid(const precedo_job *job, struct job_role role) {
    return (job->run || role.place == PLACE_EXTERNAL) && job->retries <= INT_MAX &&
           job->earlier_attempts <= (job->period ? 0 : INT_MAX) && job->retry_max_delay >= 0 &&
           job->retry_jitter >= 0 && job->retry_jitter <= 1 && job->period >= 0 &&
           (job->spacing == PRECEDO_FIXED_RATE || job->spacing == PRECEDO_FIXED_GAP);
}

/* A limit that is never reached is no limit, and one that is spent is no worse for being far in the past. */
static precedo_duration limit_of(precedo_duration limit) {
    if (limit == PRECEDO_FOREVER) return 0;
    return limit < 0 ? -1 : limit;
}

static bool needs_timer(const precedo_job *job) {
    return job->delay > 0 || limit_of(job->start_within) || limit_of(job->run_limit) || job->period ||
           (job->retries && job->retry_delay > 0);
}

static uint64_t flags_for(const precedo_executor *executor, const precedo_job *job, struct job_role role) {
    uint64_t flags = u32_load(&executor->job_flags, RELAXED) | (role.internal ? JOB_INTERNAL : 0);
    if (job->delay > 0) flags |= JOB_SCHEDULED;
    if (limit_of(job->start_within) || limit_of(job->run_limit)) flags |= JOB_SCHEDULED | JOB_DETAILED;
    if (job->retries || job->earlier_attempts || job->period)
        flags |= JOB_SCHEDULED | JOB_DETAILED | JOB_REPEATING;
    if (job->drop_arg || job->drop_result || job->label || job->tag || role.kind) flags |= JOB_DETAILED;
    return flags;
}

static precedo_future *allocate(struct lane *lane, uint64_t state, int priority, precedo_fn *run, void *arg) {
    precedo_future *const job =
        pool_alloc(lane_is_urgent(lane) ? POOL_URGENT : POOL_ORDINARY, job_size(state));
    if (job)
        *job = (precedo_future){
            .item = {.priority = priority, .place = PLACE_NOWHERE},
            .run = run,
            .arg = arg,
            .lane = {lane},
            .state = {state},
        };
    return job;
}

static void fill_schedule(struct schedule *schedule, struct repeat *repeat, const precedo_job *job) {
    const instant now = job->delay > 0 || job->period ? clock_now() : 0;
    const instant first_run = instant_after(now, job->delay);
    *schedule = (struct schedule){
        .timer.place = QUEUE_OUTSIDE,
        .due = job->delay > 0 ? first_run : 0,
        .set_at = now,
        .start_within = limit_of(job->start_within),
        .run_limit = limit_of(job->run_limit),
    };
    if (!repeat) return;
    *repeat = (struct repeat){
        .beat = first_run,
        .period = job->period,
        .retry_delay = job->retry_delay,
        .retry_max_delay = job->retry_max_delay,
        .retry_jitter = job->retry_jitter,
        .retry_if = job->retry_if,
        .retries = job->earlier_attempts + job->retries,
        .retries_used = job->earlier_attempts,
        .spacing = job->spacing,
    };
}

static bool fill_parts(precedo_future *job, const precedo_job *description, struct job_kind *kind) {
    if (job_schedule(job)) fill_schedule(job_schedule(job), job_repeat(job), description);
    struct details *const details = job_details(job);
    if (!details) return true;
    *details = (struct details){
        .drop_arg = description->drop_arg,
        .drop_result = description->drop_result,
        .label = description->label ? strdup(description->label) : NULL,
        .tag = description->tag,
        .kind = kind,
    };

    if (job_ration(job)) *job_ration(job) = (struct ration){.job = job, .victim.place = QUEUE_OUTSIDE};
    return details->label || !description->label;
}

precedo_status job_create(precedo_executor *executor, const precedo_job *description, struct job_role role,
                          precedo_future **job) {
    const precedo_status status = executor_check(executor);
    if (status != PRECEDO_OK) return status;
    if (!is_valid(description, role)) return PRECEDO_INVALID;

    *job = allocate(lane_for(executor, description->priority),
                    JOB_REFERENCE | flags_for(executor, description, role), description->priority,
                    description->run, description->arg);
    if (!*job) return PRECEDO_NO_RESOURCES;
    if (fill_parts(*job, description, role.kind) &&
        (!needs_timer(description) || timer_threads_start(executor)))
        return PRECEDO_OK;
    job_free(*job);
    return PRECEDO_NO_RESOURCES;
}

/* Admitting, under the lock */

static bool is_refusing(const precedo_executor *executor) {
    return executor->phase != PHASE_OPEN && (executor->phase != PHASE_DRAINING || !called_from(executor));
}

/* What would make room may be among this thread's own chores, so those come first. */
static precedo_status sleep_on_signal(struct lane *lane, const shared_u32 *signal, uint32_t seen,
                                      instant deadline) {
    lane_unlock(lane);
    precedo_status status = PRECEDO_NO_RESOURCES;
    if (chores_run_those_behind()) status = futex_wait(signal, seen, deadline) ? PRECEDO_OK : PRECEDO_FULL;
    lane_lock(lane);
    return status;
}

/* A blocked submit counts as live, which is what makes destroy wait for it. */
static precedo_status wait_for_room(struct lane *lane, precedo_future *job, precedo_duration timeout) {
    const instant deadline = timeout ? deadline_after(timeout) : NEVER;
    const unsigned class = bound_class(lane->executor, job->item.priority);
    precedo_status status = PRECEDO_OK;
    lane->live++;
    lane->room[class].waiters++;
    for (;;) {
        const uint32_t seen = u32_load(&lane->room[class].signal, ACQUIRE); /* See wake_other_class. */
        const bool refusing = is_refusing(lane->executor);
        if (refusing || bound_try_enter(lane, job)) {
            status = refusing ? PRECEDO_SHUTDOWN : PRECEDO_OK;
            break;
        }
        if (status != PRECEDO_OK) break;
        status = sleep_on_signal(lane, &lane->room[class].signal, seen, deadline);
    }
    lane->room[class].waiters--;
    lane_retire(lane);
    return status;
}

/* Its own threads are the ones that would have to make room. */
static bool may_block(const precedo_executor *executor) {
    return executor->options.on_full == PRECEDO_BLOCK && !called_from(executor) &&
           this_thread.timer_of != executor;
}

/* With both locks. */
static precedo_status evict_for(struct lane *lane, precedo_future *job) {
    precedo_future *const victim = bound_victim(lane->executor);
    if (!victim || victim->item.priority <= job->item.priority) return PRECEDO_FULL;
    job_end_unrun(victim, PRECEDO_FULL);
    bound_enter(lane, job);
    return PRECEDO_OK;
}

/* Under PRECEDO_EVICT, PRECEDO_FULL is not the last word until both lanes are locked. */
static precedo_status admit(struct lane *lane, precedo_future *job, precedo_duration timeout,
                            enum place place) {
    const precedo_executor *const executor = lane->executor;
    if (is_refusing(executor)) return PRECEDO_SHUTDOWN;
    lane_review_inbox(lane);
    if (lane->queue.spilled && !queue_reserve(&lane->queue)) return PRECEDO_NO_RESOURCES;
    if (place == PLACE_EXTERNAL || !bound_applies(executor, job) || bound_try_enter(lane, job))
        return PRECEDO_OK;
    return may_block(executor) ? wait_for_room(lane, job, timeout) : PRECEDO_FULL;
}

static void accept_or_refuse(struct lane *lane, precedo_future *job, enum place place,
                             precedo_status status) {
    if (status != PRECEDO_OK) {
        lane->totals.refused++;
        return;
    }
    if (place == PLACE_EXTERNAL)
        job->item.place = place;
    else if (place == PLACE_BLOCKED)
        job_block(job);
    else
        job_enqueue_when_due(job);
    lane_accept(lane, job);
    if (lane->executor->phase != PHASE_OPEN && job_may_wait_forever(job))
        job_end_unrun(job, PRECEDO_CANCELLED);
}

static precedo_status submit_evicting(struct lane *lane, precedo_future *job, enum place place) {
    executor_lock(lane->executor);
    precedo_status status = admit(lane, job, 0, place);
    if (status == PRECEDO_FULL) status = evict_for(lane, job);
    accept_or_refuse(lane, job, place, status);
    executor_unlock(lane->executor);
    return status;
}

OUT_OF_LINE static precedo_status submit_locked(precedo_future *job, precedo_duration timeout,
                                                enum place place) {
    struct lane *const lane = job_lane(job);
    lane_lock(lane);
    precedo_status status = admit(lane, job, timeout, place);
    const bool may_evict = status == PRECEDO_FULL && lane->executor->options.on_full == PRECEDO_EVICT;
    if (!may_evict) accept_or_refuse(lane, job, place, status);

    lane_unlock(lane);

    if (may_evict) status = submit_evicting(lane, job, place);
    chores_run();
    return status;
}

/* Submitting */

/* The inbox takes the jobs that need nothing but a place in the queue. */
static precedo_status hand_over(precedo_future *job, precedo_duration timeout, enum place place,
                                precedo_future **out) {
    if (out) *out = job;
    if (place == PLACE_QUEUED && !job_has(job, JOB_SCHEDULED | JOB_RATIONED) && lane_post(job_lane(job), job))
        return PRECEDO_OK;

    const precedo_status status = submit_locked(job, timeout, place);
    if (status == PRECEDO_OK) return status;
    if (out) *out = NULL;
    job_free(job);
    return status;
}

precedo_status job_submit(precedo_future *job, const precedo_job *description, struct job_role role,
                          precedo_future **out) {
    if (out) job_retain_unshared(job);
    if (job_details(job) && executor_observer(job_executor(job))) job_details(job)->ready_at = clock_now();
    return hand_over(job, description->submit_timeout, role.place, out);
}

OUT_OF_LINE HOT_PATH static precedo_status
submit_described(precedo_executor *executor, int priority, precedo_fn *run, void *arg, precedo_future **out) {
    const precedo_job description = {.run = run, .arg = arg, .priority = priority};
    precedo_future *job = NULL;
    if (out) *out = NULL;
    const precedo_status status = job_create(executor, &description, (struct job_role){0}, &job);
    return status == PRECEDO_OK ? job_submit(job, &description, (struct job_role){0}, out) : status;
}

HOT_PATH precedo_status precedo_submit(precedo_executor *executor, int priority, precedo_fn *run, void *arg,
                                       precedo_future **out) {
    if (executor_check(executor) == PRECEDO_OK && run && !u32_load(&executor->job_flags, RELAXED)) {
        const uint64_t references = out ? 2 * JOB_REFERENCE : JOB_REFERENCE;
        precedo_future *const job = allocate(lane_for(executor, priority), references, priority, run, arg);
        if (job) return hand_over(job, 0, PLACE_QUEUED, out);
        if (out) *out = NULL;
        return PRECEDO_NO_RESOURCES;
    }
    return submit_described(executor, priority, run, arg, out);
}
