#include <string.h>

#include "scenario.h"

static struct gate gate;
static struct counter runs, drops, hooks_started, hooks_stopped;

static void create_with_defaults(void) {
    precedo_executor *const executor = create_persistently(NULL);
    REQUIRE(precedo_executor_workers(executor) >= 1);
    retire(executor);
}

static int note_start(void *context, int index) {
    (void)context;
    (void)index;
    counter_add(&hooks_started);
    return 0;
}

static void note_stop(void *context, int index) {
    (void)context;
    (void)index;
    counter_add(&hooks_stopped);
}

static void create_with_every_kind_of_thread(void) {
    retire(CREATE(.workers = 4, .urgent_workers = 2, .worker_nice = 1, .on_worker_start = note_start,
                  .on_worker_stop = note_stop));
    REQUIRE(counter_read(&hooks_stopped) == counter_read(&hooks_started));
}

static void hold_the_worker(precedo_executor *executor) {
    PERSIST(precedo_submit(executor, 0, job_at_gate, &gate, NULL));
    gate_await_arrivals(&gate, 1);
}

static void queue_steer_and_run(void) {
    precedo_executor *const executor = CREATE(.workers = 1);
    hold_the_worker(executor);
    precedo_future *const promoted = ACCEPTED(executor, job_mark, MARK("b"), 9, .label = "promoted");
    precedo_future *const cancelled = ACCEPTED(executor, job_forbidden, &drops, 1, .drop_arg = count_call);
    PERSIST(precedo_submit(executor, 2, job_mark, MARK("c"), NULL));
    PERSIST(precedo_submit(executor, 1, job_mark, MARK("a"), NULL));
    REQUIRE(precedo_future_cancel(cancelled, false) && counter_read(&drops) == 1);
    REQUIRE_OK(precedo_future_set_priority(promoted, 1));
    size_t ahead;
    REQUIRE(precedo_future_position(promoted, &ahead) == PRECEDO_OK && ahead == 1);
    REQUIRE(strcmp(precedo_future_label(promoted), "promoted") == 0);
    gate_open(&gate);
    REQUIRE_OK(call_wait_idle(executor));
    REQUIRE(strcmp(trail_take(), "abc") == 0);
    expect(promoted, PRECEDO_OK);
    expect(cancelled, PRECEDO_CANCELLED);
    retire(executor);
}

static void fail_and_retry(void) {
    precedo_executor *const executor = CREATE(.workers = 1);
    precedo_future *const future =
        ACCEPTED(executor, job_fail, (void *)3, .retries = 2, .retry_delay = 1000, .label = "flaky");
    REQUIRE_STATUS(precedo_future_get(future, NULL), PRECEDO_FAILED);
    REQUIRE(precedo_future_error(future) == 3 && says_or_lost(precedo_future_message(future), "code 3"));
    precedo_failure failure;
    REQUIRE(precedo_executor_failures(executor, &failure, 1, NULL) == 1 && failure.attempts == 3);
    precedo_future_release(future);
    retire(executor);
}

static void keep_time(void) {
    precedo_executor *const executor = CREATE(.workers = 1, .urgent_workers = 1);
    precedo_future *const periodic = ACCEPTED(executor, job_count, &runs, -1, .period = PRECEDO_US(100));
    precedo_future *const distant =
        ACCEPTED(executor, job_forbidden, &drops, .drop_arg = count_call, .delay = PATIENCE);
    counter_await(&runs, 3);
    REQUIRE_STATUS(precedo_future_cancel_and_wait(periodic, NULL), PRECEDO_CANCELLED);
    precedo_future_release(periodic);
    expect(ACCEPTED(executor, job_until_stopped, .delay = 1000, .run_limit = 1000), PRECEDO_OVERRAN);
    hold_the_worker(executor);
    expect(ACCEPTED(executor, job_forbidden, .start_within = 1000), PRECEDO_EXPIRED);
    REQUIRE_OK(precedo_future_set_priority(distant, -1));
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    expect(distant, PRECEDO_CANCELLED);
    gate_open(&gate);
    end_executor(executor);
    REQUIRE(counter_read(&drops) == 1);
}

static int use_a_timer_of(void *other, void **result) {
    (void)result;
    expect(ACCEPTED(other, job_echo, .delay = 1), PRECEDO_OK);
    return 0;
}

static void start_a_timer_from_a_niced_job(void) {
    precedo_executor *const executor = CREATE(.workers = 1, .worker_nice = 1);
    precedo_executor *const other = CREATE(.workers = 1, .urgent_workers = 1);
    expect(ACCEPTED(executor, use_a_timer_of, other), PRECEDO_OK);
    retire(other);
    retire(executor);
}

static int yield_then_nest(void *executor, void **result) {
    (void)result;
    const unsigned call = counter_add(&runs);
    if (call < 6) {
        if (call % 2) return precedo_yield();
        expect(ACCEPTED(executor, yield_then_nest, executor), PRECEDO_OK);
    }
    return 0;
}

static void yield_and_nest(void) {
    precedo_executor *const executor = CREATE(.workers = 1);
    expect(ACCEPTED(executor, yield_then_nest, executor), PRECEDO_OK);
    REQUIRE(counter_read(&runs) == 6);
    retire(executor);
}

/* A submit that is refused must not have evicted anything. */
static void evict(void) {
    precedo_executor *const executor =
        CREATE(.workers = 1, .max_queued = 2, .on_full = PRECEDO_EVICT, .oldest_every = 50);
    hold_the_worker(executor);
    precedo_future *const kept = ACCEPTED(executor, job_mark, MARK("b"), 5);
    precedo_future *const evicted = ACCEPTED(executor, job_forbidden, .priority = 5);
    precedo_future *const newcomer = ACCEPTED(executor, job_mark, MARK("a"), 1, .label = "newcomer");
    expect(evicted, PRECEDO_FULL);
    gate_open(&gate);
    expect(newcomer, PRECEDO_OK);
    expect(kept, PRECEDO_OK);
    REQUIRE(strcmp(trail_take(), "ab") == 0);
    retire(executor);
}

enum {
    BACKLOG = 40000,
    STRIDE = 7919 /* A prime, so that each priority comes up once. */
};

static int check_turn(void *priority, void **result) {
    static uintptr_t next;
    (void)result;
    REQUIRE((uintptr_t)priority == next++);
    return next == BACKLOG ? job_count(&runs, result) : 0;
}

/* Enough to make the pool and the queue's tables grow. */
static void queue_a_backlog(bool paused) {
    precedo_executor *const executor = CREATE(.workers = 1);
    hold_the_worker(executor);
    if (paused) precedo_executor_pause(executor);
    for (uintptr_t i = 0; i < BACKLOG; i++) {
        const uintptr_t priority = i * STRIDE % BACKLOG;
        PERSIST(precedo_submit(executor, (int)priority, check_turn, (void *)priority, NULL));
    }
    gate_open(&gate);
    precedo_executor_resume(executor);
    counter_await(&runs, 1);
    retire(executor);
}

static void queue_a_backlog_through_the_inbox(void) {
    queue_a_backlog(false);
}

static void queue_a_backlog_under_the_lock(void) {
    queue_a_backlog(true);
}

const struct scenario core_scenarios[] = {
    {"create with the defaults", create_with_defaults, ANY_RESOURCE},
    {"create with every kind of thread", create_with_every_kind_of_thread, ANY_RESOURCE},
    {"queue, steer and run", queue_steer_and_run, ANY_RESOURCE},
    {"fail and retry", fail_and_retry, ANY_RESOURCE},
    {"keep time", keep_time, ANY_RESOURCE},
    {"start a timer from a niced job", start_a_timer_from_a_niced_job, ANY_RESOURCE},
    {"yield and nest", yield_and_nest, ANY_RESOURCE},
    {"evict", evict, ANY_RESOURCE},
    {"queue a backlog through the inbox", queue_a_backlog_through_the_inbox, RESOURCE_MAPPING},
    {"queue a backlog under the lock", queue_a_backlog_under_the_lock, RESOURCE_MAPPING},
    {0},
};
