/* Calling a job off, before and after it has started. */
#include "scene.h"

TestSuite(cancel, .timeout = 60);

static struct counter runs;

Test(cancel, a_queued_job_is_final_and_dropped_before_cancel_returns) {
    START_HELD(.workers = 1);
    precedo_future *const future =
        SUBMIT(executor, .run = job_forbidden, .arg = MARK("d"), .drop_arg = mark_call);
    cr_assert_not(precedo_future_is_running(future));
    cr_assert(precedo_future_cancel(future, false));
    cr_assert(precedo_future_is_cancelled(future));
    cr_assert_str_eq(trail_take(), "d");
    cr_assert_not(precedo_future_cancel(future, true));
    cr_assert_eq(precedo_future_attempts(future), 0);

    void *result = &runs;
    cr_assert_eq(precedo_future_get(future, &result), PRECEDO_CANCELLED);
    cr_assert_null(result);
    precedo_future_release(future);
    cr_assert_str_eq(end_scene(), "");
}

Test(cancel, wakes_a_waiter_while_every_worker_is_held) {
    START_HELD(.workers = 2);
    precedo_future *const future = submit(executor, 0, job_forbidden, &runs);
    struct caller waiter;
    caller_start_blocked(&waiter, call_get, future);
    cr_assert(precedo_future_cancel(future, false));
    cr_assert_eq(caller_join(&waiter), PRECEDO_CANCELLED);
    cr_assert_null(precedo_future_take(future));
    precedo_future_release(future);
    end_scene();
}

static int report_stop_after_gate(void *code, void **result) {
    gate_pass(&gate);
    trail_add(precedo_stop_requested() ? "stopped" : "undisturbed");
    *result = &runs;
    return code ? job_fail(code, result) : 0;
}

Test(cancel, without_interrupt_leaves_a_running_job_alone) {
    START(.workers = 1);
    precedo_future *const future = submit(executor, 0, report_stop_after_gate, NULL);
    gate_await_arrivals(&gate, 1);
    cr_assert_not(precedo_future_cancel(future, false));
    cr_assert_str_eq(end_scene(), "undisturbed");
    cr_assert_eq(final_status(future), PRECEDO_OK);
}

Test(cancel, an_interrupted_job_ends_when_its_body_returns_whatever_that_returns) {
    START(.workers = 1);
    precedo_future *const future =
        SUBMIT(executor, .run = report_stop_after_gate, .arg = (void *)5, .retries = 3);
    gate_await_arrivals(&gate, 1);
    cr_assert(precedo_future_cancel(future, true));
    cr_assert_not(precedo_future_cancel(future, true));
    cr_assert_eq(precedo_future_get_for(future, A_MOMENT, NULL), PRECEDO_TIMEOUT);
    cr_assert_not(precedo_future_is_cancelled(future));

    cr_assert_str_eq(end_scene(), "stopped");
    void *result = NULL;
    cr_assert_eq(precedo_future_get(future, &result), PRECEDO_CANCELLED);
    cr_assert_eq(result, &runs);
    cr_assert(!precedo_future_error(future) && !*precedo_future_message(future));
    cr_assert_eq(precedo_future_attempts(future), 1);
    precedo_future_release(future);
}

Test(cancel, an_interrupt_does_not_reach_the_next_job) {
    START(.workers = 1);
    precedo_future *const future = start_until_stopped(0);
    post(executor, 0, report_stop_after_gate, NULL);
    cr_assert_eq(precedo_future_cancel_and_wait(future, NULL), PRECEDO_CANCELLED);
    precedo_future_release(future);
    cr_assert_str_eq(end_scene(), "undisturbed");
}

Test(cancel, a_job_that_finished_first_keeps_its_result) {
    START(.workers = 1);
    precedo_future *const future = submit(executor, 0, job_echo, &runs);
    REQUIRE_OK(call_wait_idle(executor));
    void *result = NULL;
    cr_assert_eq(precedo_future_cancel_and_wait(future, &result), PRECEDO_OK);
    cr_assert_eq(result, &runs);
    precedo_future_release(future);
    end_scene();
}

static int cancel_self_and_yield(void *slot, void **result) {
    (void)result;
    counter_add(&runs);
    REQUIRE(precedo_future_cancel(*(precedo_future **)slot, true) && precedo_stop_requested());
    return precedo_yield();
}

Test(cancel, beats_a_yield) {
    START(.workers = 1);
    precedo_future *future;
    REQUIRE_OK(precedo_submit(executor, 0, cancel_self_and_yield, &future, &future));
    cr_assert_eq(finish(future), PRECEDO_CANCELLED);
    cr_assert_eq(counter_read(&runs), 1);
    end_scene();
}

static int overrun_then_wait(void *arg, void **result) {
    job_until_stopped(NULL, result);
    return job_at_gate(arg, result);
}

Test(cancel, beats_an_overrun) {
    START(.workers = 1);
    precedo_future *const future =
        SUBMIT(executor, .run = overrun_then_wait, .arg = &gate, .run_limit = 1000);
    gate_await_arrivals(&gate, 1);
    cr_assert(precedo_future_cancel(future, true));
    end_scene();
    cr_assert_eq(final_status(future), PRECEDO_CANCELLED);
}

static int fail_with_result(void *arg, void **result) {
    *result = MARK("r");
    return job_fail(arg, result);
}

static bool agree_after_gate(void *arg, precedo_status status, int code) {
    (void)arg;
    gate_pass(&gate);
    return status == PRECEDO_FAILED && code != 0;
}

Test(cancel, beats_a_retry_that_was_already_decided) {
    START(.workers = 1);
    precedo_future *const future =
        SUBMIT(executor, .run = fail_with_result, .arg = MARK("a"), .retries = 1,
               .retry_if = agree_after_gate, .drop_arg = mark_call, .drop_result = mark_call);
    gate_await_arrivals(&gate, 1);
    cr_assert(precedo_future_cancel(future, true));
    gate_open(&gate);
    cr_assert_eq(precedo_future_get(future, NULL), PRECEDO_CANCELLED);
    cr_assert_eq(precedo_future_attempts(future), 1);
    precedo_future_release(future);
    cr_assert_str_eq(end_scene(), "ra");
}

struct contested {
    struct counter runs, drops;
};

static void count_drop(void *contested) {
    counter_add(&((struct contested *)contested)->drops);
}

Test(cancel, racing_a_worker_either_wins_outright_or_changes_nothing) {
    START(.workers = 2);
    unsigned outcomes[2] = {0};
    for (unsigned round = 0; round < 2000 || !outcomes[false] || !outcomes[true]; round++) {
        struct contested job = {0};
        precedo_future *const future =
            SUBMIT(executor, .run = job_count, .arg = &job, .drop_arg = count_drop);
        for (volatile unsigned delay = round % 100 * (round / 4); delay > 0;) delay--;
        const bool cancelled = precedo_future_cancel(future, false);
        REQUIRE_STATUS(finish(future), cancelled ? PRECEDO_CANCELLED : PRECEDO_OK);
        REQUIRE(counter_read(&job.runs) == !cancelled && counter_read(&job.drops) == 1);
        outcomes[cancelled]++;
    }
    end_scene();
}
