/* How a running job hears that it should stop. */
#include <unistd.h>

#include "scene.h"

TestSuite(stop, .timeout = 60);

static struct counter ready;

static int sleep_in_full(void *arg, void **result) {
    (void)arg;
    (void)result;
    const precedo_duration start = time_now();
    REQUIRE_OK(precedo_sleep(A_MOMENT));
    REQUIRE(time_since(start) >= A_MOMENT);
    return precedo_sleep(0) || precedo_sleep(INT64_MIN);
}

Test(stop, an_undisturbed_sleep_lasts) {
    START(.workers = 1);
    cr_assert_eq(run_job(sleep_in_full, NULL), PRECEDO_OK);
    cr_assert_eq(sleep_in_full(NULL, NULL), 0);
    end_scene();
}

static int sleep_for_ever(void *arg, void **result) {
    job_count(arg, result);
    REQUIRE_STATUS(precedo_sleep(PRECEDO_FOREVER), PRECEDO_CANCELLED);
    REQUIRE_STATUS(precedo_sleep(PRECEDO_FOREVER - 1), PRECEDO_CANCELLED);
    REQUIRE_STATUS(precedo_sleep(0), PRECEDO_CANCELLED);
    return 0;
}

Test(stop, ends_a_sleep_and_every_later_one) {
    START(.workers = 1);
    precedo_future *const future = submit(executor, 0, sleep_for_ever, &ready);
    counter_await(&ready, 1);
    cr_assert_eq(precedo_future_cancel_and_wait(future, NULL), PRECEDO_CANCELLED);
    precedo_future_release(future);
    end_scene();
}

static int pipe_ends[2];
static atomic_int stopped_by;

static void break_the_read(void *text) {
    atomic_store(&stopped_by, gettid());
    trail_add(text);
    REQUIRE(write(pipe_ends[1], "", 1) == 1);
}

static int read_until_stopped(void *replaced, void **result) {
    (void)result;
    REQUIRE(pipe(pipe_ends) == 0);
    if (replaced) precedo_on_stop(mark_call, replaced);
    precedo_on_stop(break_the_read, MARK("stop"));
    counter_add(&ready);
    char byte;
    REQUIRE(read(pipe_ends[0], &byte, 1) == 1 && precedo_stop_requested());
    return 0;
}

Test(stop, cancel_calls_back_on_its_own_thread_and_breaks_a_read) {
    START(.workers = 1);
    precedo_future *const future = submit(executor, 0, read_until_stopped, MARK("replaced"));
    counter_await(&ready, 1);
    cr_assert(precedo_future_cancel(future, true));
    cr_assert_eq(atomic_load(&stopped_by), gettid());
    cr_assert_eq(finish(future), PRECEDO_CANCELLED);
    cr_assert_str_eq(end_scene(), "stop");
}

Test(stop, so_does_an_abort) {
    START(.workers = 1);
    post(executor, 0, read_until_stopped, NULL);
    counter_await(&ready, 1);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    cr_assert_eq(atomic_load(&stopped_by), gettid());
    cr_assert_str_eq(end_scene(), "stop");
}

Test(stop, so_does_the_run_limit) {
    START(.workers = 1);
    cr_assert_eq(finish(SUBMIT(executor, .run = read_until_stopped, .run_limit = A_MOMENT)), PRECEDO_OVERRAN);
    cr_assert_str_eq(end_scene(), "stop");
}

static int register_late(void *arg, void **result) {
    job_until_stopped(arg, result);
    precedo_on_stop(mark_call, MARK("a"));
    trail_add("b");
    precedo_on_stop(NULL, NULL);
    return 0;
}

Test(stop, a_callback_that_comes_after_the_request_is_called_at_once) {
    START(.workers = 1);
    cr_assert_eq(finish(SUBMIT(executor, .run = register_late, .run_limit = 1000)), PRECEDO_OVERRAN);
    cr_assert_str_eq(end_scene(), "ab");
}

static int register_and_wait(void *withdraw, void **result) {
    precedo_on_stop(count_call, &ready);
    if (withdraw) precedo_on_stop(NULL, NULL);
    return job_at_gate(&gate, result);
}

Test(stop, a_callback_is_called_once_for_an_overrun_and_then_a_cancel) {
    START(.workers = 1);
    precedo_future *const future = SUBMIT(executor, .run = register_and_wait, .run_limit = A_MOMENT);
    counter_await(&ready, 1);
    cr_assert(precedo_future_cancel(future, true));
    end_scene();
    cr_assert_eq(final_status(future), PRECEDO_CANCELLED);
    cr_assert_eq(counter_read(&ready), 1);
}

Test(stop, a_withdrawn_callback_is_not_called) {
    START(.workers = 1);
    post(executor, 0, register_and_wait, &ready);
    gate_await_arrivals(&gate, 1);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    end_scene();
    cr_assert_eq(counter_read(&ready), 0);
}

static void linger_at_gate(void *text) {
    gate_pass(&gate);
    trail_add(text);
}

static int stop_with_slow_callback(void *withdraw, void **result) {
    precedo_on_stop(linger_at_gate, MARK("callback "));
    job_until_stopped(&ready, result);
    if (!withdraw) return 0;
    precedo_on_stop(NULL, NULL);
    trail_add("withdrawn");
    return 0;
}

static precedo_status interrupt(void *future) {
    return precedo_future_cancel_and_wait(future, NULL);
}

static const char *interrupt_slowly(void *withdraw) {
    START(.workers = 1);
    precedo_future *const future = submit(executor, 0, stop_with_slow_callback, withdraw);
    counter_await(&ready, 1);
    struct caller canceller;
    caller_start(&canceller, interrupt, future);
    gate_await_arrivals(&gate, 1);
    cr_assert_eq(precedo_future_get_for(future, A_MOMENT, NULL), PRECEDO_TIMEOUT);
    gate_open(&gate);
    cr_assert_eq(caller_join(&canceller), PRECEDO_CANCELLED);
    precedo_future_release(future);
    return end_scene();
}

Test(stop, withdrawing_waits_for_a_call_in_progress) {
    cr_assert_str_eq(interrupt_slowly(&ready), "callback withdrawn");
}

Test(stop, and_so_does_the_end_of_the_job) {
    cr_assert_str_eq(interrupt_slowly(NULL), "callback ");
}
