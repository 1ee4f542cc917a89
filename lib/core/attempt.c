#include "core/attempt.h"

#include <stdlib.h>

#include "core/bound.h"
#include "core/ending.h"
#include "core/place.h"
#include "core/repeat.h"
#include "core/timers.h"

/* What came of one call of the body. */
struct verdict {
    struct outcome outcome;
    enum sequel sequel;
    void *result;
    precedo_duration waited, ran; /* Where they were measured. */
};

/* Why a job that has reached a worker must not run after all, or PRECEDO_OK. The timer thread may be behind,
 * and a drain does not search the queue. */
static precedo_status objection_to(const precedo_future *job) {
    const struct schedule *const schedule = job_schedule(job);
    if (!schedule) return PRECEDO_OK;
    if (job_is_periodic(job) && job_executor(job)->phase != PHASE_OPEN) return PRECEDO_CANCELLED;
    const bool expired = schedule->start_within && !job_has(job, JOB_STARTED) && clock_now() >= schedule->due;
    return expired ? PRECEDO_EXPIRED : PRECEDO_OK;
}

static void arm_run_limit(struct lane *lane, struct attempt *attempt, instant now, precedo_duration left) {
    struct schedule *const schedule = job_schedule(attempt->job);
    schedule_set_due(schedule, now, left);
    if (schedule->due != now)
        timer_arm(lane, schedule);
    else if (!u32_load(&attempt->stop, RELAXED))
        u32_store(&attempt->stop, PRECEDO_OVERRAN, RELAXED);
}

OUT_OF_LINE static void start_run_clock(struct lane *lane, struct attempt *attempt,
                                        struct schedule *schedule) {
    struct repeat *const repeat = job_repeat(attempt->job);
    if (repeat) repeat->retry_pending = false;
    if (!schedule->run_limit) return;
    const instant now = clock_now();
    u64_store(&attempt->started_at, (uint64_t)now, RELAXED);
    arm_run_limit(lane, attempt, now, schedule->run_limit - schedule->run_spent);
}

bool attempt_begin(struct attempt *attempt, precedo_future *job, bool jumped_queue) {
    const precedo_status objection = objection_to(job);
    if (objection != PRECEDO_OK) {
        job_end_unrun(job, objection);
        return false;
    }
    struct lane *const lane = job_lane(job);
    struct worker *const worker = this_thread.worker;
    /* Field by field: GCC clears a struct of this size with a string instruction, a tenth of a job's cost. */
    attempt->yields_above = (shared_u64){jumped_queue ? UINT64_MAX : urgency_of(job->item.priority)};
    attempt->stop = attempt->stopping = (shared_u32){0};
    attempt->job = job;
    attempt->worker = worker;
    attempt->priority = job->item.priority;
    attempt->outer = worker->innermost;
    attempt->ticket = jumped_queue ? 0 : queue_front_rank(&lane->queue).ticket;
    attempt->started_at = (shared_u64){0};
    attempt->message = NULL;
    attempt->yielding = attempt->used_on_stop = false;
    attempt->on_stop = NULL;

    lane->starts++;
    job_withdraw(job);
    job->item.place = PLACE_RUNNING;
    job->attempt = worker->innermost = attempt;
    if (job_has(job, JOB_RATIONED)) bound_leave(lane, job);
    if (job_has(job, JOB_SCHEDULED)) start_run_clock(lane, attempt, job_schedule(job));
    return true;
}

/* Running, with no lock */

OUT_OF_LINE bool attempt_set_on_stop(struct attempt *attempt, void (*on_stop)(void *), void *context) {
    attempt->used_on_stop = true;
    struct lane *const lane = job_lock(attempt->job);
    const bool in_time = !u32_load(&attempt->stop, RELAXED);
    if (in_time) {
        attempt->on_stop = on_stop;
        attempt->on_stop_context = context;
    }
    lane_unlock(lane);
    while (u32_load(&attempt->stopping, ACQUIRE)) futex_wait(&attempt->stopping, true, NEVER);
    return in_time;
}

precedo_duration attempt_swap_run_limit(struct attempt *attempt, precedo_duration limit) {
    struct schedule *const schedule = job_schedule(attempt->job);
    struct lane *const lane = job_lock(attempt->job);
    const instant now = clock_now();
    const precedo_duration left = schedule->run_limit ? schedule->due - now : PRECEDO_FOREVER;
    timer_disarm(lane, schedule);
    if (u32_load(&attempt->stop, RELAXED) == PRECEDO_OVERRAN) {
        u32_store(&attempt->stop, 0, RELAXED);
        attempt->on_stop = NULL;
    }
    schedule->run_limit = limit;
    if (limit) arm_run_limit(lane, attempt, now, limit);
    lane_unlock(lane);
    return left;
}

instant attempt_pause_run_limit(const struct attempt *attempt) {
    struct lane *const lane = job_lock(attempt->job);
    const bool was_running = timer_disarm(lane, job_schedule(attempt->job));
    lane_unlock(lane);
    return was_running ? clock_now() : 0;
}

void attempt_resume_run_limit(const struct attempt *attempt, instant paused_at) {
    if (!paused_at) return;
    struct schedule *const schedule = job_schedule(attempt->job);
    struct lane *const lane = job_lock(attempt->job);
    const instant now = clock_now();
    schedule->run_spent -= now - paused_at;
    schedule_set_due(schedule, now, schedule->due - paused_at);
    timer_arm(lane, schedule);
    lane_unlock(lane);
}

static void call_body(struct attempt *attempt, struct verdict *verdict) {
    this_thread.attempt = attempt;
    const int code = attempt->job->run(attempt->job->arg, &verdict->result);
    this_thread.attempt = NULL;
    if (attempt->used_on_stop) attempt_set_on_stop(attempt, NULL, NULL);

    const precedo_status stop =
        (precedo_status)u32_load(&attempt->stop, RELAXED); /* Checked again, locked. */
    if (stop)
        verdict->outcome.status = stop;
    else if (attempt->yielding && code == YIELD_CODE)
        verdict->sequel = SEQUEL_RESUME;
    else if (code != 0)
        verdict->outcome = (struct outcome){PRECEDO_FAILED, code};
}

/* The clock decides, since the timer thread may be behind. */
static void stop_run_clock(const struct attempt *attempt, struct verdict *verdict) {
    const instant started_at = (instant)u64_load(&attempt->started_at, RELAXED);
    if (!started_at) return;
    const instant now = clock_now();
    verdict->ran = now - started_at;
    const struct schedule *const schedule = job_schedule(attempt->job);
    if (schedule && schedule->run_limit && now >= schedule->due &&
        verdict->outcome.status != PRECEDO_CANCELLED) {
        verdict->outcome = (struct outcome){.status = PRECEDO_OVERRAN};
        verdict->sequel = SEQUEL_NONE;
    }
}

/* Reading the clock is most of the cost of timing a tiny job, so a run of them shares one reading between
 * each and the next. Nothing but the library's own step from job to job may come in between. */
static void keep_reading(const struct attempt *attempt, const struct verdict *verdict,
                         const struct observer *observer) {
    enum {
        TINY_JOB_NS = 1000
    };
    if (verdict->ran < TINY_JOB_NS && verdict->outcome.status == PRECEDO_OK && !verdict->sequel &&
        !attempt->outer && !observer->stopped_is_slow && !job_details(attempt->job)->drop_arg)
        attempt->worker->spare_reading = (instant)u64_load(&attempt->started_at, RELAXED) + verdict->ran;
}

OUT_OF_LINE HOT_PATH static void call_detailed_body(struct attempt *attempt, struct verdict *verdict,
                                                    instant spare_reading) {
    precedo_future *const job = attempt->job;
    const struct details *const details = job_details(job);
    struct observer *const observer = details->ready_at ? executor_observer(job_executor(job)) : NULL;
    if (observer) {
        const instant now = spare_reading > details->ready_at ? spare_reading : clock_now();
        u64_store(&attempt->started_at, (uint64_t)now, RELAXED);
        verdict->waited = now - details->ready_at;
        observer->started(observer, attempt, verdict->waited);
    }

    call_body(attempt, verdict);
    stop_run_clock(attempt, verdict);
    if (!verdict->sequel) verdict->sequel = repeat_choose(job, verdict->outcome);
    if (observer) {
        observer->stopped(observer, attempt, verdict->ran, verdict->outcome.status, verdict->sequel);
        keep_reading(attempt, verdict, observer);
    }

    if (!verdict->sequel)
        job_drop_arg(job);
    else if (verdict->result && details->drop_result)
        details->drop_result(verdict->result);
}

/* Concluding, locked */

OUT_OF_LINE static void put_back(struct lane *lane, const struct attempt *attempt, enum sequel sequel) {
    precedo_future *const job = attempt->job;
    job->item.place = PLACE_NOWHERE;
    job_set_flag(job, JOB_STARTED, true);
    if (sequel == SEQUEL_RESUME) {
        job_requeue(job, attempt->ticket);
    } else {
        lane->totals.retried += sequel == SEQUEL_RETRY;
        job_set_progress(job, 0);
        repeat_plan(job, sequel);
        job_enqueue_when_due(job);
    }
    if (sequel != SEQUEL_RESUME && lane->executor->phase != PHASE_OPEN && job_may_wait_forever(job))
        job_end_unrun(job, PRECEDO_CANCELLED);
    else if (job_methods(job)->put_back)
        job_methods(job)->put_back(job);
}

OUT_OF_LINE static void book_time(struct lane *lane, precedo_future *job, const struct verdict *verdict) {
    job_details(job)->waited += verdict->waited;
    job_details(job)->ran += verdict->ran;
    struct schedule *const schedule = job_schedule(job);
    if (schedule) schedule->run_spent += verdict->ran;
    timer_disarm(lane, schedule);
}

static void conclude(struct lane *lane, struct attempt *attempt, struct verdict verdict) {
    precedo_future *const job = attempt->job;
    attempt->worker->innermost = attempt->outer;
    if (job_has(job, JOB_DETAILED)) book_time(lane, job, &verdict);
    if (verdict.sequel) verdict.result = NULL;
    if (u32_load(&attempt->stop, RELAXED) == PRECEDO_CANCELLED) {
        verdict.outcome = (struct outcome){.status = PRECEDO_CANCELLED};
        verdict.sequel = SEQUEL_NONE;
    }
    if (attempt->message && (verdict.sequel || verdict.outcome.status != PRECEDO_FAILED)) {
        free(attempt->message);
        attempt->message = NULL;
    }
    if (verdict.sequel)
        put_back(lane, attempt, verdict.sequel);
    else
        job_end(job, verdict.outcome, attempt->message, verdict.result);
}

/* A higher layer may have changed its priority while it ran. */
OUT_OF_LINE static struct lane *lock_lane_to_wait_in(precedo_future *job) {
    for (;;) {
        struct lane *const lane = job_lock(job);
        if (lane == lane_for(lane->executor, job->item.priority)) return lane;
        lane_unlock(lane);
        executor_lock(lane->executor);
        job_rehome(job);
        executor_unlock(lane->executor);
    }
}

/* Only its own worker moves a running job, so the lane needs no second look. */
static struct lane *lock_lane_to_end_in(const struct attempt *attempt) {
    struct lane *const lane = job_lane(attempt->job);
    const bool collided = !lock_try(&lane->lock);
    if (collided) lock_acquire_contended(&lane->lock);
    unsigned *const contention = &attempt->worker->contention;
    *contention = collided ? *contention + COLLISION : *contention - (*contention > 0);
    return lane;
}

struct lane *attempt_run(struct attempt *attempt, struct lane *held) {
    precedo_future *const job = attempt->job;
    const instant spare_reading = attempt->worker->spare_reading;
    attempt->worker->spare_reading = 0;
    lane_unlock(held);

    struct verdict verdict = {0};
    struct frame frame;
    frame_enter(&frame, held->executor, job);
    if (job_has(job, JOB_DETAILED))
        call_detailed_body(attempt, &verdict, spare_reading);
    else
        call_body(attempt, &verdict);
    frame_leave(&frame);

    struct lane *const lane = verdict.sequel ? lock_lane_to_wait_in(job) : lock_lane_to_end_in(attempt);
    conclude(lane, attempt, verdict);
    return lane;
}

bool attempt_run_nested(precedo_future *job) {
    const bool has_stack = (const char *)__builtin_frame_address(0) > this_thread.worker->stack_floor;
    struct lane *lane = job_lock(job);
    const bool queued = job_place(job) == PLACE_QUEUED;
    struct attempt attempt;
    if (queued && has_stack && attempt_begin(&attempt, job, true)) lane = attempt_run(&attempt, lane);
    lane_unlock(lane);
    chores_run();
    return has_stack || !queued;
}

/* Yielding */

/* Promises the worker to more urgent work, if there is more of that than there are `others` to take it. */
static void review_promise(const struct attempt *attempt, size_t overflow, size_t others) {
    struct worker *const worker = attempt->worker;
    struct lane *const lane = worker->lane;
    lane->promised -= worker->promised_to_yield;
    const size_t takers = lane_spare_workers(lane) + others;
    const int64_t priority = (int64_t)INT_MAX + 1 - (int64_t)u64_load(&attempt->yields_above, RELAXED);
    worker->promised_to_yield =
        !lane->executor->paused && overflow + queue_count_below(&lane->queue, priority, takers) > takers;
    lane->promised += worker->promised_to_yield;
}

/* Under the urgent lock too, or a job on an urgent worker could make way for the same work at this moment. */
static void review_promise_with_overflow(const struct attempt *attempt, struct lane *ordinary) {
    struct lane *const urgent = &ordinary->executor->lanes[LANE_URGENT];
    lane_lock(urgent);
    review_promise(attempt, u64_load(&ordinary->overflow, RELAXED), 0);
    u64_store(&ordinary->spare_workers, lane_spare_workers(ordinary), RELAXED);
    lane_unlock_inner(urgent);
}

OUT_OF_LINE bool attempt_must_yield(struct attempt *attempt) {
    struct lane *const lane = attempt->worker->lane;
    lane_lock(lane);
    lane_collect(lane);
    if (lane_is_urgent(lane))
        review_promise(attempt, 0, u64_load(&lane->executor->lanes[LANE_ORDINARY].spare_workers, RELAXED));
    else if (u64_load(&lane->overflow_urgency, RELAXED) > u64_load(&attempt->yields_above, RELAXED))
        review_promise_with_overflow(attempt, lane);
    else
        review_promise(attempt, 0, 0);
    const bool must = attempt->worker->promised_to_yield;
    lane_unlock(lane);
    return must;
}
