#include <criterion/criterion.h>
#include <sys/prctl.h>

#include "compose/kit.h"

TestSuite(wait, .timeout = 60);

enum {
    TRIO = 3
};

static precedo_status call_wait_all(void *futures) {
    return precedo_wait_all(futures, TRIO, PRECEDO_FOREVER);
}

static precedo_status call_wait_for_the_second(void *futures) {
    size_t index = 0;
    const precedo_status status = precedo_wait_any(futures, TRIO, PRECEDO_FOREVER, &index);
    REQUIRE(index == 1);
    return status;
}

Test(wait, any_returns_with_the_first_and_all_with_the_last) {
    struct pledge pledges[TRIO] = {PLEDGE(0), PLEDGE(0), PLEDGE(0)};
    precedo_future *futures[TRIO] = {pledges[0].future, pledges[1].future, pledges[2].future};
    struct caller any;
    struct caller all;
    caller_start_blocked(&any, call_wait_for_the_second, futures);
    caller_start_blocked(&all, call_wait_all, futures);
    REQUIRE_OK(precedo_promise_fail(pledges[1].promise, 1, "no"));
    cr_assert_eq(caller_join(&any), PRECEDO_OK);
    REQUIRE_OK(precedo_promise_resolve(pledges[0].promise, NULL));
    cr_assert_eq(precedo_wait_all(futures, TRIO, 0), PRECEDO_TIMEOUT);
    cr_assert(precedo_future_cancel(futures[2], false));
    cr_assert_eq(caller_join(&all), PRECEDO_OK);
    for (int i = 0; i < TRIO; i++) pledge_release(pledges[i]);
}

Test(wait, a_timeout_is_not_early_and_changes_nothing) {
    struct pledge pledge = PLEDGE(0);
    precedo_future *futures[] = {pledge.future, pledge.future};
    size_t index = 0;
    const precedo_duration start = time_now();
    cr_assert_eq(precedo_wait_all(futures, 2, PRECEDO_MS(5)), PRECEDO_TIMEOUT);
    cr_assert_eq(precedo_wait_any(futures, 2, PRECEDO_MS(5), &index), PRECEDO_TIMEOUT);
    cr_assert_eq(index, 2);
    cr_assert_eq(precedo_wait_first_success(futures, 2, PRECEDO_MS(5), NULL), PRECEDO_TIMEOUT);
    cr_assert_geq(time_since(start), PRECEDO_MS(15));
    cr_assert_not(precedo_future_is_done(pledge.future));
    pledge_release(pledge);
}

Test(wait, first_success_passes_over_failures_and_cancels_the_rest) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct counter started = {0};
    precedo_future *futures[4] = {submit(executor, 0, job_until_stopped, &started)};
    counter_await(&started, 1);
    futures[1] = submit(executor, 0, job_fail, (void *)1);
    futures[2] = submit(executor, 0, job_echo, NULL);
    futures[3] = SUBMIT(executor, .run = job_forbidden, .delay = PRECEDO_SECONDS(3600));
    size_t index = 0;
    REQUIRE_OK(precedo_wait_first_success(futures, 4, PRECEDO_FOREVER, &index));
    cr_assert_eq(index, 2);
    const precedo_status endings[] = {PRECEDO_CANCELLED, PRECEDO_FAILED, PRECEDO_OK, PRECEDO_CANCELLED};
    for (int i = 0; i < 4; i++) cr_assert_eq(finish(futures[i]), endings[i]);
    end_executor(executor);
}

Test(wait, first_success_fails_when_none_succeeds) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    precedo_future *futures[] = {submit(executor, 0, job_fail, (void *)1),
                                 submit(executor, 0, job_fail, (void *)2)};
    size_t index = 0;
    cr_assert_eq(precedo_wait_first_success(futures, 2, PRECEDO_FOREVER, &index), PRECEDO_FAILED);
    cr_assert_eq(index, 2);
    release_each(futures, 2);
    end_executor(executor);
}

static int try_three_ways(void *executor, void **result) {
    (void)result;
    post(executor, -1, job_mark, MARK("x"));
    precedo_future *futures[] = {submit(executor, 0, job_fail, (void *)1),
                                 submit(executor, 0, job_mark, MARK("a")),
                                 submit(executor, 0, job_forbidden, NULL)};
    REQUIRE_OK(precedo_wait_first_success(futures, TRIO, PRECEDO_FOREVER, NULL));
    release_each(futures, TRIO);
    trail_add(".");
    return 0;
}

Test(wait, in_a_job_runs_what_it_waits_for_and_nothing_else) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    post(executor, 0, try_three_ways, executor);
    end_executor(executor);
    cr_assert_str_eq(trail_take(), "a.x");
}

static void wait_in_vain(void *pending, size_t times) {
    for (size_t i = 0; i < times; i++) {
        precedo_future *futures[] = {pending, pending};
        REQUIRE_STATUS(precedo_wait_any(futures, 2, 1, NULL), PRECEDO_TIMEOUT);
        REQUIRE_STATUS(precedo_future_get_for(pending, 0, NULL), PRECEDO_TIMEOUT);
    }
}

Test(wait, those_that_time_out_on_one_future_leave_nothing_behind) {
    struct pledge pledge = PLEDGE(0);
    prctl(PR_SET_TIMERSLACK, 1); /* Or each would sleep for 50 us. */
    cr_assert(stays_flat(wait_in_vain, pledge.future, 1000000));
    pledge_release(pledge);
}

Test(wait, empty_and_bad_lists) {
    precedo_future *none[] = {NULL};
    cr_assert_eq(precedo_wait_all(NULL, 0, PRECEDO_FOREVER), PRECEDO_OK);
    cr_assert_eq(precedo_wait_any(none, 0, PRECEDO_FOREVER, NULL), PRECEDO_INVALID);
    cr_assert_eq(precedo_wait_all(none, 1, PRECEDO_FOREVER), PRECEDO_INVALID);
    cr_assert_eq(precedo_wait_first_success(NULL, 1, PRECEDO_FOREVER, NULL), PRECEDO_INVALID);
}

struct fork_after {
    precedo_executor *executor;
    precedo_future *self;
    precedo_future *way_out; /* Or NULL. */
};

/* Waits for either of two jobs that come after this one, by way of a link that they share. */
static int wait_for_own_dependents(void *arg, void **result) {
    (void)result;
    struct fork_after *const fork = arg;
    precedo_future *link = SUBMIT(fork->executor, .run = job_echo, AFTER(fork->self));
    precedo_future *futures[] = {SUBMIT(fork->executor, .run = job_echo, AFTER(link)),
                                 SUBMIT(fork->executor, .run = job_echo, AFTER(link, fork->self)),
                                 fork->way_out};
    const precedo_status status = precedo_wait_any(futures, fork->way_out ? 3 : 2, PRECEDO_FOREVER, NULL);
    release_each(futures, 2);
    precedo_future_release(link);
    return (int)status;
}

Test(wait, for_any_finds_a_cycle_through_a_shared_prerequisite) {
    struct fork_after fork = {.executor = EXECUTOR(.workers = 1)};
    REQUIRE_OK(precedo_submit(fork.executor, 0, wait_for_own_dependents, &fork, &fork.self));
    REQUIRE_STATUS(precedo_future_get_for(fork.self, PATIENCE, NULL), PRECEDO_FAILED);
    cr_assert_eq(precedo_future_error(fork.self), PRECEDO_DEADLOCK);
    precedo_future_release(fork.self);
    end_executor(fork.executor);
}

Test(wait, for_any_is_in_no_cycle_while_one_future_can_end) {
    struct fork_after fork = {.executor = EXECUTOR(.workers = 1)};
    fork.way_out = SUBMIT(fork.executor, .run = job_echo, .delay = PRECEDO_MS(20));
    REQUIRE_OK(precedo_submit(fork.executor, 0, wait_for_own_dependents, &fork, &fork.self));
    cr_assert_eq(finish(fork.self), PRECEDO_OK);
    precedo_future_release(fork.way_out);
    end_executor(fork.executor);
}
