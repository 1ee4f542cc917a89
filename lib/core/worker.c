#include "core/worker.h"

#include <stdio.h>

#include "core/attempt.h"
#include "core/ending.h"

/* What a nested job can count on having, unless the whole stack is small. */
#define STACK_RESERVE ((size_t)256 << 10)

/* Choosing a job. The worker's own lane is locked throughout. */

static precedo_future *front_job(const struct lane *lane) {
    return CONTAINER_OF(queue_front(&lane->queue), precedo_future, item);
}

static precedo_future *oldest_job(const struct lane *lane) {
    return lane->by_age.count ? CONTAINER_OF(queue_front(&lane->by_age), struct ration, age)->job : NULL;
}

static precedo_future *older(precedo_future *a, precedo_future *b) {
    if (!a || !b) return a ? a : b;
    return job_details(a)->ready_at <= job_details(b)->ready_at ? a : b;
}

static bool is_turn_of_oldest(struct lane *lane) {
    const unsigned every = lane->executor->options.oldest_every;
    if (!every || lane_is_urgent(lane) || ++lane->starts_since_oldest < every) return false;
    lane->starts_since_oldest = 0;
    return true;
}

/* `source` is the worker's own lane, or the urgent one that it is helping out. */
static bool begin_from(struct lane *own, struct lane *source, struct attempt *attempt) {
    if (is_turn_of_oldest(own))
        return attempt_begin(attempt, older(oldest_job(own), oldest_job(source)), true);
    return attempt_begin(attempt, front_job(source), false);
}

OUT_OF_LINE static bool begin_overflow(struct lane *ordinary, struct attempt *attempt) {
    struct lane *const urgent = &ordinary->executor->lanes[LANE_URGENT];
    lane_lock(urgent);
    const bool begun = u64_load(&ordinary->overflow, RELAXED) && begin_from(ordinary, urgent, attempt);
    lane_unlock_inner(urgent);
    return begun;
}

static bool begin_next(struct lane *lane, struct attempt *attempt) {
    lane_collect_for_start(lane);
    if (lane->executor->paused) return false;
    /* RELAXED: the urgent lane wrote it before the submit that caused the overflow returned. */
    while (u64_load(&lane->overflow_urgency, RELAXED)) {
        if (begin_overflow(lane, attempt)) return true;
        if (chores_pending()) return false;
    }
    while (lane->queue.count && !chores_pending())
        if (begin_from(lane, lane, attempt)) return true;
    return false;
}

/* Waiting for one */

static bool search(struct lane *lane) {
    struct spin spin = spin_before_sleep();
    lane->searching++;
    lane_unlock(lane);
    bool found = false;
    while (!(found = lane_may_have_work_above(lane, 0)) && spin_again(&spin)) {
    }
    lane_lock(lane);
    lane->searching--;
    return found;
}

static unsigned count_other_workers_awake(const struct lane *ordinary) {
    return ordinary->executor->options.workers - ordinary->parked_count - 1;
}

/* Jobs shorter than a hand-over of the lock go faster with fewer workers. So one that keeps colliding steps
 * aside, and looks in after each nap to see whether the others still start jobs at such a rate. That spares
 * them the cost of waking it, and holds a job up for at most one nap when a long one follows the short. */
OUT_OF_LINE static void stand_by(struct worker *worker) {
    enum {
        NAP_NS = 200000,
        SHORT_JOB_NS = 600
    };
    struct lane *const lane = worker->lane;
    worker->contention = 0;
    if (lane_is_urgent(lane) || lane->has_standby) return;
    for (bool brisk = true;
         brisk && count_other_workers_awake(lane) && lane->executor->phase != PHASE_STOPPED;) {
        const uint64_t starts = lane->starts;
        lane_stand_by(lane, worker, NAP_NS);
        brisk = lane->starts - starts >= (uint64_t)count_other_workers_awake(lane) * (NAP_NS / SHORT_JOB_NS);
    }
}

/* One worker at a time spins for a moment, since a submit is far cheaper when it need wake nobody. */
OUT_OF_LINE static void wait_for_work(struct worker *worker, bool has_just_run_a_job) {
    struct lane *const lane = worker->lane;
    if (has_just_run_a_job && !lane->searching && should_spin(lane->executor, &worker->searches))
        spin_learn(&worker->searches, search(lane));
    else
        lane_park(lane, worker);
}

/* The loop */

static void run_and_come_back(struct worker *worker, struct attempt *attempt) {
    struct lane *const lane = worker->lane;
    struct lane *const ended_in = attempt_run(attempt, lane);
    if (ended_in != lane) {
        lane_unlock(ended_in);
        lane_lock(lane);
    }
    lane->promised -= worker->promised_to_yield;
    worker->promised_to_yield = false;
}

/* The lock is held except while users' code runs or the worker waits, so one hold ends a job and begins the
 * next. */
HOT_PATH static void serve(struct worker *worker) {
    struct lane *const lane = worker->lane;
    bool has_just_run_a_job = false;
    while (lane->executor->phase != PHASE_STOPPED) {
        struct attempt attempt;
        if (chores_pending()) {
            lane_unlock(lane);
            chores_run();
            lane_lock(lane);
        } else if (worker->contention > 3 * COLLISION) {
            stand_by(worker);
        } else if (begin_next(lane, &attempt)) {
            run_and_come_back(worker, &attempt);
            has_just_run_a_job = true;
            continue;
        } else if (!chores_pending()) {
            wait_for_work(worker, has_just_run_a_job);
            has_just_run_a_job = false;
        }
        worker->spare_reading = 0; /* Time has passed. */
    }
}

/* Starting and stopping */

static precedo_status set_up(struct worker *worker) {
    const precedo_executor *const executor = worker->lane->executor;
    const precedo_executor_options *const options = &executor->options;
    const bool urgent = lane_is_urgent(worker->lane);
    char suffix[16];
    snprintf(suffix, sizeof suffix, "-%s%d", urgent ? "u" : "", worker->index);
    thread_set_name(executor->name, suffix);
    if (urgent)
        thread_wake_promptly();
    else if (options->worker_nice)
        thread_give_way(options->worker_nice);

    const char *const stack_end = thread_stack_end();
    if (!stack_end) return PRECEDO_NO_RESOURCES;
    worker->stack_floor =
        stack_end + (options->stack_size / 4 < STACK_RESERVE ? options->stack_size / 4 : STACK_RESERVE);

    const bool failed =
        options->on_worker_start && options->on_worker_start(options->context, worker->index) != 0;
    return failed ? PRECEDO_FAILED : PRECEDO_OK;
}

/* Returns with the worker's lane locked, so that it counts as idle by the time that create returns. */
static void report_start(const struct worker *worker, precedo_status status) {
    precedo_executor *const executor = worker->lane->executor;
    executor_lock(executor);
    if (status != PRECEDO_OK) executor->start_status = status;
    if (++executor->workers_started == executor_all_workers(executor))
        lane_signal(worker->lane, &executor->changed);
    if (lane_is_urgent(worker->lane))
        lane_unlock(&executor->lanes[LANE_ORDINARY]);
    else
        lane_unlock_inner(&executor->lanes[LANE_URGENT]);
}

static void *worker_main(void *arg) {
    struct worker *const worker = arg;
    precedo_executor *const executor = worker->lane->executor;
    struct frame hooks;
    frame_enter(&hooks, executor, NULL);
    this_thread.worker = worker;

    const precedo_status status = set_up(worker);
    report_start(worker, status);
    serve(worker);
    lane_unlock(worker->lane);
    if (status == PRECEDO_OK && executor->options.on_worker_stop)
        executor->options.on_worker_stop(executor->options.context, worker->index);

    this_thread.worker = NULL;
    frame_leave(&hooks);
    return NULL;
}

bool worker_start(precedo_executor *executor, unsigned index) {
    struct worker *const worker = &executor->workers[index];
    *worker =
        (struct worker){.lane = &executor->lanes[index >= executor->options.workers], .index = (int)index};
    return thread_start(&worker->thread, executor->options.stack_size, worker_main, worker);
}
