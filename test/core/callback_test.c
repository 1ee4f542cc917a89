/* Where callbacks run, and what they may do there. */
#include <unistd.h>

#include "scene.h"

TestSuite(callback, .timeout = 60);

static atomic_int dropped_on;
static struct counter calls;

/* Each of these takes the locks, so it would hang if one were held. */
static void use_the_library(void *arg) {
    (void)arg;
    atomic_store(&dropped_on, gettid());
    REQUIRE(precedo_attempt() == 0 && !precedo_stop_requested());
    precedo_executor_failures(executor, NULL, 0, NULL);
    precedo_executor_resume(executor);
    precedo_future *future = NULL;
    if (precedo_submit(executor, 100, job_echo, NULL, &future) == PRECEDO_OK)
        precedo_future_cancel(future, false);
    precedo_future_release(future);
}

static int first_thread_named(const char *name) {
    int id = 0;
    REQUIRE(threads_named(name, &id, 1) == 1);
    return id;
}

Test(callback, runs_on_the_worker_of_a_job_that_ran) {
    START(.workers = 1, .name = "w");
    REQUIRE_OK(finish(SUBMIT(executor, .run = job_echo, .drop_arg = use_the_library)));
    cr_assert_eq(dropped_on, first_thread_named("w-0"));
    end_scene();
}

Test(callback, runs_on_the_timer_thread_for_a_job_that_expired) {
    START_HELD(.workers = 1, .name = "w");
    finish(SUBMIT(executor, .run = job_forbidden, .drop_arg = use_the_library, .start_within = 1));
    cr_assert_eq(dropped_on, first_thread_named("w-timer"));
    end_scene();
}

Test(callback, runs_on_the_caller_of_cancel_of_an_evicting_submit_and_of_shutdown) {
    START_HELD(.workers = 1, .max_queued = 1, .on_full = PRECEDO_EVICT);
    precedo_future *const cancelled = SUBMIT(executor, .run = job_forbidden, .drop_arg = use_the_library);
    cr_assert(precedo_future_cancel(cancelled, false));
    cr_assert_eq(atomic_exchange(&dropped_on, 0), gettid());
    precedo_future_release(cancelled);

    precedo_future_release(SUBMIT(executor, .run = job_forbidden, .drop_arg = use_the_library));
    precedo_future_release(
        SUBMIT(executor, .run = job_forbidden, .drop_arg = use_the_library, .priority = -1));
    cr_assert_eq(atomic_exchange(&dropped_on, 0), gettid());

    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    cr_assert_eq(dropped_on, gettid());
    end_scene();
}

static void release_own_future(void *slot) {
    precedo_future_release(*(precedo_future **)slot);
    counter_add(&calls);
}

Test(callback, may_give_up_the_last_reference_to_its_own_future) {
    static precedo_future *futures[2];
    START_HELD(.workers = 1);
    for (size_t i = 0; i < 2; i++)
        futures[i] = SUBMIT(executor, .run = job_echo, .arg = &futures[i], .drop_arg = release_own_future);
    precedo_future_retain(futures[0]);
    cr_assert(precedo_future_cancel(futures[0], false));
    precedo_future_release(futures[0]);
    end_scene();
    cr_assert_eq(counter_read(&calls), 2);
}

static void get_neighbour(void *slot) {
    REQUIRE_STATUS(precedo_future_get(*(precedo_future **)slot, NULL), PRECEDO_CANCELLED);
    counter_add(&calls);
}

Test(callback, may_wait_for_a_job_that_the_same_abort_is_ending) {
    static precedo_future *futures[2];
    START_HELD(.workers = 1);
    futures[0] = SUBMIT(executor, .run = job_forbidden, .arg = &futures[1], .drop_arg = get_neighbour);
    futures[1] = SUBMIT(executor, .run = job_forbidden, .arg = &calls, .drop_arg = count_call);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    cr_assert_eq(counter_read(&calls), 2);
    end_scene();
    for (size_t i = 0; i < 2; i++) precedo_future_release(futures[i]);
}

static void wait_for_a_new_job(void *text) {
    REQUIRE_OK(run_job(job_mark, text));
}

Test(callback, on_the_only_worker_may_wait_for_a_new_job) {
    START(.workers = 1);
    REQUIRE_OK(finish(SUBMIT(executor, .run = job_echo, .arg = MARK("ran"), .drop_arg = wait_for_a_new_job)));
    cr_assert_str_eq(end_scene(), "ran");
}

static void cancel_next(void *next) {
    if (!next) return;
    REQUIRE(precedo_future_cancel(next, false) && precedo_future_is_cancelled(next));
    precedo_future_release(next);
    counter_add(&calls);
}

Test(callback, a_cancel_inside_one_is_still_final_on_return) {
    START_HELD(.workers = 1);
    precedo_future *head = NULL;
    for (int i = 0; i < 20; i++)
        head = SUBMIT(executor, .run = job_forbidden, .arg = head, .drop_arg = cancel_next);
    cancel_next(head);
    cr_assert_eq(counter_read(&calls), 20);
    end_scene();
}

static void pass_the_gate(void *arg) {
    gate_pass(arg);
}

Test(callback, the_executor_is_not_idle_until_it_has_returned) {
    START(.workers = 2);
    REQUIRE_OK(
        precedo_submit_job(executor, &(precedo_job){job_echo, &gate, .drop_result = pass_the_gate}, NULL));
    gate_await_arrivals(&gate, 1);
    cr_assert_eq(precedo_executor_wait_idle(executor, A_MOMENT), PRECEDO_TIMEOUT);
    cr_assert_eq(run_job(job_echo, NULL), PRECEDO_OK);
    end_scene();
}

struct peek {
    precedo_future *other;
    precedo_duration timeout;
    precedo_status seen;
};

static void peek_at_other(void *arg) {
    struct peek *peek = arg;
    peek->seen = precedo_future_get_for(peek->other, peek->timeout, NULL);
}

Test(callback, a_timed_get_runs_no_other_cleanup_that_could_make_it_late) {
    executor = EXECUTOR(.workers = 1);
    precedo_executor_pause(executor);
    struct peek peek = {.timeout = PRECEDO_US(1)};
    struct counter dropped = {0};
    precedo_future *first = SUBMIT(executor, .run = job_forbidden, .arg = &peek, .drop_arg = peek_at_other);
    peek.other = SUBMIT(executor, .run = job_forbidden, .arg = &dropped, .drop_arg = count_call);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    cr_assert_eq(peek.seen, PRECEDO_TIMEOUT);
    cr_assert_eq(finish(first), PRECEDO_CANCELLED);
    cr_assert_eq(finish(peek.other), PRECEDO_CANCELLED);
    end_executor(executor);
}

static void open_then_peek(void *peek) {
    gate_open(&gate);
    peek_at_other(peek);
}

static int pass_slowly(void *arg, void **result) {
    job_at_gate(arg, result);
    return (int)precedo_sleep(PRECEDO_MS(5));
}

Test(callback, the_timer_thread_may_get_a_job_whose_delay_is_over) {
    executor = EXECUTOR(.workers = 1);
    struct peek peek = {.timeout = PRECEDO_FOREVER, .seen = PRECEDO_INVALID};
    peek.other = SUBMIT(executor, .run = pass_slowly, .arg = &gate, .delay = 1);
    gate_await_arrivals(&gate, 1);
    finish(
        SUBMIT(executor, .run = job_forbidden, .arg = &peek, .drop_arg = open_then_peek, .start_within = 1));
    cr_assert_eq(peek.seen, PRECEDO_OK);
    finish(peek.other);
    end_executor(executor);
}
