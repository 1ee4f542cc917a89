/* Pause and resume. */
#include "scene.h"

TestSuite(pause, .timeout = 60);

Test(pause, takes_submits_and_starts_none_until_resumed) {
    START(.workers = 1);
    precedo_executor_pause(executor);
    precedo_executor_pause(executor);
    post_mark(2, "b");
    post_mark(1, "a");
    cr_assert_eq(precedo_executor_wait_idle(executor, A_MOMENT), PRECEDO_TIMEOUT);
    cr_assert_str_eq(trail_take(), "");
    precedo_executor_resume(executor);
    REQUIRE_OK(call_wait_idle(executor));
    cr_assert_str_eq(end_scene(), "ab");
}

Test(pause, holds_urgent_workers_too_and_resume_wakes_them_all) {
    START(.workers = 2, .urgent_workers = 2);
    precedo_executor_pause(executor);
    for (int i = 0; i < 4; i++) post(executor, PRECEDO_INTERACTIVE, job_at_gate, &gate);
    let_pass(A_MOMENT);
    cr_assert_eq(counter_read(&gate.arrived), 0);
    precedo_executor_resume(executor);
    gate_await_arrivals(&gate, 4);
    end_scene();
}

static int pause_then_wait_for_a_job(void *text, void **result) {
    (void)result;
    precedo_executor_pause(executor);
    post_mark(-1, "held");
    REQUIRE(!precedo_should_yield());
    return (int)run_job(job_mark, text);
}

Test(pause, a_running_job_carries_on_with_what_it_waits_for) {
    START(.workers = 1);
    cr_assert_eq(run_job(pause_then_wait_for_a_job, MARK("nested")), PRECEDO_OK);
    let_pass(A_MOMENT);
    cr_assert_str_eq(trail_take(), "nested");
    cr_assert_str_eq(end_scene(), "held");
}

Test(pause, time_limits_keep_ticking) {
    START(.workers = 1);
    precedo_executor_pause(executor);
    cr_assert_eq(finish(SUBMIT(executor, .run = job_forbidden, .delay = 1000, .start_within = 1000)),
                 PRECEDO_EXPIRED);
    end_scene();
}

Test(pause, ends_with_a_shutdown_and_cannot_follow_one) {
    START_HELD(.workers = 1);
    precedo_executor_pause(executor);
    post_mark(0, "ran");
    precedo_executor_shutdown(executor, PRECEDO_DRAIN);
    precedo_executor_pause(executor);
    gate_open(&gate);
    REQUIRE_OK(call_wait_idle(executor));
    cr_assert_str_eq(end_scene(), "ran");
}

Test(pause, like_abort_and_destroy_leaves_other_executors_alone) {
    START(.workers = 1);
    precedo_executor *const other = EXECUTOR(.workers = 1);
    precedo_executor_pause(other);
    cr_assert_eq(run_job(job_echo, NULL), PRECEDO_OK);
    precedo_future *const running = start_until_stopped(0);
    precedo_executor_shutdown(other, PRECEDO_ABORT);
    end_executor(other);
    cr_assert(precedo_future_cancel(running, true));
    precedo_future_release(running);
    cr_assert_eq(run_job(job_echo, NULL), PRECEDO_OK);
    end_scene();
}
