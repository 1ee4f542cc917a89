/* Jobs that wait for jobs. */
#include <unistd.h>

#include "scene.h"

TestSuite(nested, .timeout = 60);

static struct counter ready;

static int fibonacci(void *n, void **result) {
    *result = n;
    if ((uintptr_t)n < 2) return 0;
    precedo_future *const halves[] = {submit(executor, 0, fibonacci, (void *)((uintptr_t)n - 1)),
                                      submit(executor, 0, fibonacci, (void *)((uintptr_t)n - 2))};
    void *values[2];
    for (int i = 0; i < 2; i++) {
        REQUIRE_OK(precedo_future_get(halves[i], &values[i]));
        precedo_future_release(halves[i]);
    }
    *result = (void *)((uintptr_t)values[0] + (uintptr_t)values[1]);
    return 0;
}

Test(nested, a_tree_of_jobs_finishes_on_any_number_of_workers) {
    for (unsigned workers = 1; workers <= 8; workers *= 2) {
        START(.workers = workers);
        precedo_future *const future = submit(executor, 0, fibonacci, (void *)18);
        void *result = NULL;
        cr_assert_eq(precedo_future_get(future, &result), PRECEDO_OK);
        cr_assert_eq((uintptr_t)result, 2584);
        precedo_future_release(future);
        end_scene();
    }
}

static int get_while_holding_a_lock(void *delay, void **result) {
    (void)result;
    trail_add("(");
    post_mark(PRECEDO_INTERACTIVE, "C");
    REQUIRE_OK(finish(SUBMIT(executor, .run = job_mark, .arg = MARK("B"), .priority = PRECEDO_BATCH,
                             .delay = (intptr_t)delay)));
    trail_add(")");
    return 0;
}

Test(nested, the_worker_runs_what_it_waits_for_and_nothing_else) {
    START(.workers = 1);
    post(executor, 0, get_while_holding_a_lock, NULL);
    cr_assert_str_eq(end_scene(), "(B)C");
}

Test(nested, also_when_that_is_not_ready_at_first) {
    START(.workers = 1);
    post(executor, 0, get_while_holding_a_lock, (void *)A_MOMENT);
    cr_assert_str_eq(end_scene(), "(B)C");
}

static int get_with_timeout(void *arg, void **result) {
    precedo_future *const inner = submit(executor, 0, job_mark, MARK("inner"));
    REQUIRE_STATUS(precedo_future_get_for(inner, 0, NULL), PRECEDO_TIMEOUT);
    REQUIRE_STATUS(precedo_future_get_for(inner, A_MOMENT, NULL), PRECEDO_TIMEOUT);
    job_mark(arg, result);
    REQUIRE_OK(precedo_future_get_for(inner, PRECEDO_FOREVER, NULL));
    precedo_future_release(inner);
    return 0;
}

Test(nested, a_timed_wait_runs_nothing_unless_it_is_for_ever) {
    START(.workers = 1);
    post(executor, 0, get_with_timeout, MARK("outer "));
    cr_assert_str_eq(end_scene(), "outer inner");
}

static int report_thread(void *arg, void **result) {
    (void)arg;
    *result = (void *)(intptr_t)gettid();
    return 0;
}

static int get_from(void *other, void **result) {
    precedo_future *const inner = submit(other, 0, report_thread, NULL);
    REQUIRE_OK(precedo_future_get(inner, result));
    precedo_future_release(inner);
    return (intptr_t)*result == gettid();
}

Test(nested, neither_the_host_nor_another_executor_runs_a_job) {
    START(.workers = 1);
    precedo_executor *const other = EXECUTOR(.workers = 1);
    for (int i = 0; i < 100; i++) {
        void *thread;
        REQUIRE(get_from(other, &thread) == 0);
        REQUIRE_OK(run_job(get_from, other));
    }
    end_executor(other);
    end_scene();
}

Test(nested, a_job_that_runs_elsewhere_is_simply_waited_for) {
    START(.workers = 2);
    precedo_future *const inner = submit(executor, 0, job_at_gate, &gate);
    gate_await_arrivals(&gate, 1);
    precedo_future *const outer = submit(executor, 0, job_get, inner);
    AWAIT(precedo_future_is_running(outer));
    cr_assert(precedo_future_cancel(outer, true));
    cr_assert_eq(precedo_future_get_for(outer, A_MOMENT, NULL), PRECEDO_TIMEOUT);
    end_scene();
    cr_assert_eq(final_status(outer), PRECEDO_CANCELLED);
    cr_assert_eq(final_status(inner), PRECEDO_OK);
}

static int inner_with_own_state(void *index, void **result) {
    REQUIRE(precedo_worker_index() == (intptr_t)index);
    REQUIRE(!precedo_stop_requested() && precedo_attempt() == 1);
    precedo_set_progress(0.75);
    post_mark(-100, "");
    REQUIRE(!precedo_should_yield());
    return job_fail((void *)2, result);
}

static int outer_with_own_state(void *arg, void **result) {
    precedo_set_progress(0.25);
    job_until_stopped(arg, result);
    precedo_future *const inner =
        submit(executor, 0, inner_with_own_state, (void *)(intptr_t)precedo_worker_index());
    REQUIRE_STATUS(precedo_future_get(inner, NULL), PRECEDO_FAILED);
    REQUIRE(precedo_stop_requested() && precedo_should_yield());
    *result = inner;
    return 0;
}

Test(nested, it_shares_the_worker_index_and_nothing_else) {
    START(.workers = 1);
    precedo_future *const outer = submit(executor, 0, outer_with_own_state, &ready);
    counter_await(&ready, 1);
    void *inner = NULL;
    cr_assert_eq(precedo_future_cancel_and_wait(outer, &inner), PRECEDO_CANCELLED);
    cr_assert_str_eq(precedo_future_message(inner), "code 2");
    cr_assert_eq(precedo_future_progress(inner), 0.75);
    cr_assert_eq(precedo_future_progress(outer), 0.25);
    precedo_future_release(inner);
    precedo_future_release(outer);
    end_scene();
}

static int outlive_inner_limit(void *arg, void **result) {
    const int code = job_fail(arg, result);
    REQUIRE_STATUS(finish(SUBMIT(executor, .run = job_until_stopped, .run_limit = 1000)), PRECEDO_OVERRAN);
    REQUIRE_STATUS(run_job(job_fail, (void *)2), PRECEDO_FAILED);
    REQUIRE(!precedo_stop_requested());
    return code;
}

Test(nested, its_run_limit_and_its_message_leave_the_waiter_alone) {
    START(.workers = 1);
    precedo_future *const outer =
        SUBMIT(executor, .run = outlive_inner_limit, .arg = (void *)1, .run_limit = HOUR);
    end_scene();
    cr_assert_str_eq(precedo_future_message(outer), "code 1");
    cr_assert_eq(final_status(outer), PRECEDO_FAILED);
}

static int yield_then_fail_then_succeed(void *calls, void **result) {
    (void)result;
    const unsigned call = counter_add(calls);
    return call == 1 ? precedo_yield() : call < 4;
}

static int wait_for_a_bumpy_job(void *arg, void **result) {
    post_mark(-1, "other");
    REQUIRE_OK(finish(SUBMIT(executor, .run = yield_then_fail_then_succeed, .arg = &ready, .retries = 2,
                             .retry_delay = PRECEDO_MS(1))));
    REQUIRE_STATUS(finish(SUBMIT(executor, .run = job_forbidden, .start_within = -1)), PRECEDO_EXPIRED);
    return job_mark(arg, result);
}

Test(nested, the_waiter_sees_it_through_yields_retries_and_expiry) {
    START(.workers = 1);
    post(executor, 0, wait_for_a_bumpy_job, MARK("done "));
    cr_assert_str_eq(end_scene(), "done other");
    cr_assert_eq(counter_read(&ready), 4);
}

static int wait_for_one_to_be_stopped(void *arg, void **result) {
    REQUIRE_STATUS(run_job(job_until_stopped, &ready), PRECEDO_CANCELLED);
    REQUIRE(precedo_stop_requested());
    return job_mark(arg, result);
}

Test(nested, an_abort_reaches_every_level) {
    START(.workers = 1);
    post(executor, 0, wait_for_one_to_be_stopped, MARK("stopped"));
    counter_await(&ready, 1);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    cr_assert_str_eq(end_scene(), "stopped");
}

static atomic_bool hit_bottom;
static atomic_uint depth;

static int descend(void *delay, void **result) {
    volatile char locals[4096];
    locals[0] = locals[sizeof locals - 1] = 0;
    if (hit_bottom) return locals[0];
    depth++;
    precedo_future *const inner = SUBMIT(executor, .run = descend, .arg = delay, .delay = (intptr_t)delay);
    const precedo_status status = precedo_future_get(inner, result);
    REQUIRE(status == (hit_bottom ? PRECEDO_OK : PRECEDO_NO_RESOURCES));
    if (!hit_bottom) REQUIRE(!precedo_future_is_done(inner) && !*result);
    hit_bottom = true;
    precedo_future_release(inner);
    return 0;
}

static unsigned depth_reached(size_t stack_size, intptr_t delay) {
    hit_bottom = false;
    depth = 0;
    START(.workers = 1, .stack_size = stack_size);
    cr_assert_eq(run_job(descend, (void *)delay), PRECEDO_OK);
    end_scene();
    return depth;
}

Test(nested, a_nearly_spent_stack_is_an_error_and_not_a_crash) {
    cr_assert_gt(depth_reached(1, 0), 2);
    cr_assert_gt(depth_reached(1, PRECEDO_MS(1)), 2);
    cr_assert_gt(depth_reached(0, 0), 1000);
}
