/* Workers that are kept for urgent jobs, and nice values. */
#include <sys/resource.h>

#include "scene.h"

TestSuite(urgent, .timeout = 60);

static int report_index(void *arg, void **result) {
    (void)arg;
    *result = (void *)(intptr_t)precedo_worker_index();
    return 0;
}

static intptr_t result_of(precedo_future *future) {
    void *result = NULL;
    REQUIRE_OK(precedo_future_get(future, &result));
    precedo_future_release(future);
    return (intptr_t)result;
}

Test(urgent, a_job_starts_while_every_ordinary_worker_is_busy) {
    START_HELD(.workers = 2, .urgent_workers = 1);
    post_mark(PRECEDO_NORMAL, "normal");
    cr_assert_eq(result_of(submit(executor, -1, report_index, NULL)), 2);
    let_pass(A_MOMENT);
    cr_assert_str_eq(trail_take(), "");
    cr_assert_str_eq(end_scene(), "normal");
}

Test(urgent, the_threshold_can_be_moved) {
    START_HELD(.workers = 1, .urgent_workers = 1, .urgent_below = -5);
    precedo_future *const ordinary = submit(executor, -5, report_index, NULL);
    cr_assert_eq(result_of(submit(executor, -6, report_index, NULL)), 1);
    gate_open(&gate);
    cr_assert_eq(result_of(ordinary), 0);
    end_scene();
}

Test(urgent, an_idle_urgent_worker_comes_before_an_idle_ordinary_one) {
    START(.workers = 2, .urgent_workers = 1);
    for (int i = 0; i < 200; i++) {
        cr_assert_eq(result_of(submit(executor, -1, report_index, NULL)), 2);
        cr_assert_lt(result_of(submit(executor, 0, report_index, NULL)), 2);
    }
    end_scene();
}

Test(urgent, an_ordinary_worker_steps_in_when_those_are_busy) {
    START(.workers = 1, .urgent_workers = 1);
    post(executor, -1, job_at_gate, &gate);
    gate_await_arrivals(&gate, 1);
    for (int i = 0; i < 100; i++) cr_assert_eq(result_of(submit(executor, -1, report_index, NULL)), 0);
    end_scene();
}

Test(urgent, and_takes_them_in_order_ahead_of_its_own) {
    START_HELD(.workers = 1, .urgent_workers = 1);
    precedo_future *const occupant = start_until_stopped(-1);
    precedo_future *const last = submit(executor, 0, job_mark, MARK("d"));
    post_mark(-1, "b");
    post_mark(-2, "a");
    post_mark(-1, "c");
    gate_open(&gate);
    REQUIRE_OK(finish(last));
    cr_assert_str_eq(trail_take(), "abcd");
    precedo_future_cancel(occupant, true);
    precedo_future_release(occupant);
    end_scene();
}

Test(urgent, a_promoted_job_goes_to_an_urgent_worker) {
    START_HELD(.workers = 1, .urgent_workers = 1);
    precedo_future *const futures[] = {
        submit(executor, PRECEDO_BATCH, report_index, NULL),
        SUBMIT(executor, report_index, .priority = PRECEDO_BATCH, .start_within = HOUR),
        SUBMIT(executor, report_index, .priority = PRECEDO_BATCH, .delay = A_MOMENT),
    };
    for (size_t i = 0; i < COUNT_OF(futures); i++) REQUIRE_OK(precedo_future_set_priority(futures[i], -1));
    for (size_t i = 0; i < COUNT_OF(futures); i++) cr_assert_eq(result_of(futures[i]), 1);
    end_scene();
}

Test(urgent, a_demoted_job_is_left_to_the_ordinary_workers_and_keeps_its_deadline) {
    START_HELD(.workers = 1, .urgent_workers = 1);
    precedo_executor_pause(executor);
    precedo_future *const demoted = submit(executor, -1, report_index, NULL);
    precedo_future *const expiring =
        SUBMIT(executor, job_forbidden, .priority = -1, .start_within = A_MOMENT);
    REQUIRE_OK(precedo_future_set_priority(demoted, 1));
    precedo_future_set_priority(expiring, 1);
    cr_assert_eq(finish(expiring), PRECEDO_EXPIRED);
    precedo_executor_resume(executor);
    cr_assert_eq(precedo_future_get_for(demoted, A_MOMENT, NULL), PRECEDO_TIMEOUT);
    gate_open(&gate);
    cr_assert_eq(result_of(demoted), 0);
    end_scene();
}

Test(urgent, a_batch_job_borrows_the_urgency_of_its_waiter) {
    START_HELD(.workers = 1, .urgent_workers = 1);
    precedo_future *const batch = submit(executor, PRECEDO_BATCH, report_index, NULL);
    cr_assert_eq(result_of(submit(executor, -1, job_get, batch)), 1);
    precedo_future_release(batch);
    end_scene();
}

/* Nice values. Where the tests run at 19 already, nothing can be lowered and nothing can be inherited. */

static int own_nice(void) {
    return getpriority(PRIO_PROCESS, 0);
}

static int report_nice(void *arg, void **result) {
    (void)arg;
    *result = (void *)(intptr_t)own_nice();
    return 0;
}

static void check_timer_threads_are_not_niced(const char *name) {
    int threads[2];
    AWAIT(threads_named(name, NULL, 0) > 0);
    for (unsigned i = threads_named(name, threads, 2); i-- > 0;)
        cr_assert_eq(getpriority(PRIO_PROCESS, (id_t)threads[i]), own_nice());
}

Test(urgent, worker_nice_lowers_the_ordinary_workers_only) {
    static const int steps[] = {3, 19, INT32_MAX};
    const int host = own_nice();
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        START(.workers = 1, .urgent_workers = 1, .worker_nice = steps[i]);
        cr_assert_eq(result_of(submit(executor, 0, report_nice, NULL)),
                     steps[i] < 19 - host ? host + steps[i] : 19);
        cr_assert_eq(result_of(submit(executor, -1, report_nice, NULL)), host);
        cr_assert_eq(own_nice(), host);
        end_scene();
    }
}

static int use_a_timer_of(void *target, void **result) {
    (void)result;
    return (int)finish(SUBMIT(target, .run = job_echo, .delay = 1000));
}

Test(urgent, a_niced_job_does_not_pass_that_on_to_the_timer_thread) {
    START(.workers = 1, .urgent_workers = 1, .worker_nice = 5, .name = "own");
    cr_assert_eq(run_job(use_a_timer_of, executor), PRECEDO_OK);
    check_timer_threads_are_not_niced("own-timer");
    end_scene();
}

Test(urgent, nor_to_that_of_another_executor) {
    START(.workers = 1, .worker_nice = 5);
    precedo_executor *const other = EXECUTOR(.workers = 1, .name = "other");
    cr_assert_eq(run_job(use_a_timer_of, other), PRECEDO_OK);
    check_timer_threads_are_not_niced("other-timer");
    end_executor(other);
    end_scene();
}

static int start_by_using_a_timer_of(void *other, int index) {
    (void)index;
    return use_a_timer_of(other, NULL);
}

static void stop_by_using_a_timer_of(void *other, int index) {
    REQUIRE(start_by_using_a_timer_of(other, index) == 0);
}

Test(urgent, nor_does_a_niced_start_hook) {
    START(.workers = 1, .name = "other");
    end_executor(EXECUTOR(.workers = 1, .worker_nice = 5, .context = executor,
                          .on_worker_start = start_by_using_a_timer_of));
    check_timer_threads_are_not_niced("other-timer");
    end_scene();
}

Test(urgent, nor_a_niced_stop_hook) {
    START(.workers = 1, .name = "other");
    end_executor(EXECUTOR(.workers = 1, .worker_nice = 5, .context = executor,
                          .on_worker_stop = stop_by_using_a_timer_of));
    check_timer_threads_are_not_niced("other-timer");
    end_scene();
}
