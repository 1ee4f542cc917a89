/* Drain, abort and destroy. */
#include "scene.h"

TestSuite(shutdown, .timeout = 60);

static struct counter runs, drops;

static void check_refusing(void) {
    precedo_future *future = (void *)&runs;
    REQUIRE_STATUS(precedo_submit(executor, 0, job_forbidden, NULL, &future), PRECEDO_SHUTDOWN);
    REQUIRE(!future);
    const precedo_job job = {job_forbidden, MARK("dropped"), -10, .drop_arg = mark_call, .label = "refused"};
    REQUIRE_STATUS(precedo_submit_job(executor, &job, NULL), PRECEDO_SHUTDOWN);
}

Test(shutdown, a_drain_returns_at_once_refuses_the_host_and_finishes_the_rest) {
    START_HELD(.workers = 1);
    post_mark(2, "b");
    post_mark(1, "a");
    precedo_future_release(SUBMIT(executor, job_mark, MARK("c"), 3, .delay = A_MOMENT));
    precedo_executor_shutdown(executor, PRECEDO_DRAIN);
    precedo_executor_shutdown(executor, PRECEDO_DRAIN);
    check_refusing();
    cr_assert_str_eq(end_scene(), "abc");
}

static void post_from_callback(void *text) {
    post_mark(0, text);
}

static int post_from_job(void *text, void **result) {
    (void)result;
    REQUIRE_OK(finish(SUBMIT(executor, .run = job_mark, .arg = text, .delay = PRECEDO_MS(1))));
    REQUIRE_STATUS(finish(SUBMIT(executor, .run = job_forbidden, .delay = PRECEDO_FOREVER)),
                   PRECEDO_CANCELLED);
    REQUIRE_STATUS(finish(SUBMIT(executor, .run = job_forbidden, .period = 1)), PRECEDO_CANCELLED);
    return 0;
}

Test(shutdown, a_drain_takes_submits_from_its_own_jobs_and_callbacks) {
    START_HELD(.workers = 1);
    post(executor, 0, post_from_job, MARK("job "));
    precedo_future *const future =
        SUBMIT(executor, job_forbidden, MARK("callback"), .drop_arg = post_from_callback);
    precedo_executor_shutdown(executor, PRECEDO_DRAIN);
    cr_assert(precedo_future_cancel(future, false));
    precedo_future_release(future);
    cr_assert_str_eq(end_scene(), "job callback");
}

static int be_refused(void *arg, void **result) {
    if (arg) job_until_stopped(arg, result);
    check_refusing();
    return 0;
}

Test(shutdown, but_not_from_those_of_another_executor) {
    START(.workers = 1);
    precedo_executor *const other = EXECUTOR(.workers = 1);
    precedo_executor_shutdown(executor, PRECEDO_DRAIN);
    cr_assert_eq(finish(submit(other, 0, be_refused, NULL)), PRECEDO_OK);
    end_executor(other);
    cr_assert_str_eq(end_scene(), "");
}

Test(shutdown, a_drain_cancels_what_could_wait_for_ever) {
    START_HELD(.workers = 1);
    precedo_future *const futures[] = {
        SUBMIT(executor, .run = job_forbidden, .delay = PRECEDO_FOREVER),
        SUBMIT(executor, .run = job_forbidden, .delay = HOUR, .period = HOUR),
        SUBMIT(executor, .run = job_forbidden, .period = HOUR),
        SUBMIT(executor, .run = job_fail, .retries = 1, .retry_delay = PRECEDO_FOREVER),
    };
    precedo_executor_shutdown(executor, PRECEDO_DRAIN);
    end_scene();
    for (size_t i = 0; i < COUNT_OF(futures); i++) cr_assert_eq(final_status(futures[i]), PRECEDO_CANCELLED);
}

Test(shutdown, a_drain_lets_retries_run_their_course) {
    START(.workers = 1);
    precedo_future *const future =
        SUBMIT(executor, .run = job_fail, .retries = 2, .retry_delay = PRECEDO_MS(1));
    end_scene();
    cr_assert_eq(precedo_future_attempts(future), 3);
    cr_assert_eq(final_status(future), PRECEDO_FAILED);
}

Test(shutdown, an_abort_cancels_all_that_waits_and_wakes_its_waiters) {
    START_HELD(.workers = 1);
    precedo_future *const queued = SUBMIT(executor, job_forbidden, &drops, .drop_arg = count_call);
    precedo_future *const delayed =
        SUBMIT(executor, job_forbidden, &drops, .drop_arg = count_call, .delay = HOUR);
    post(executor, 0, job_forbidden, NULL);
    struct caller waiter;
    caller_start_blocked(&waiter, call_get, queued);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    cr_assert_eq(counter_read(&drops), 2);
    cr_assert_eq(caller_join(&waiter), PRECEDO_CANCELLED);
    cr_assert_eq(final_status(queued), PRECEDO_CANCELLED);
    cr_assert_eq(final_status(delayed), PRECEDO_CANCELLED);
    end_scene();
}

Test(shutdown, an_abort_may_follow_a_drain_interrupts_and_refuses_even_its_own_jobs) {
    START(.workers = 1, .urgent_workers = 1);
    precedo_future *const ordinary = submit(executor, 0, be_refused, &runs);
    counter_await(&runs, 1);
    precedo_future *const urgent = start_until_stopped(PRECEDO_INTERACTIVE);
    post(executor, PRECEDO_INTERACTIVE, job_forbidden, NULL);
    precedo_executor_shutdown(executor, PRECEDO_DRAIN);
    cr_assert_eq(precedo_future_get_for(ordinary, A_MOMENT, NULL), PRECEDO_TIMEOUT);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    precedo_executor_shutdown(executor, PRECEDO_DRAIN);
    cr_assert_str_eq(end_scene(), "");
    cr_assert_eq(final_status(ordinary), PRECEDO_CANCELLED);
    cr_assert_eq(final_status(urgent), PRECEDO_CANCELLED);
}

static int abort_own_executor(void *arg, void **result) {
    post(executor, 0, job_forbidden, NULL);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    return job_until_stopped(arg, result);
}

Test(shutdown, a_job_may_abort_its_own_executor) {
    START(.workers = 1);
    cr_assert_eq(run_job(abort_own_executor, NULL), PRECEDO_CANCELLED);
    end_scene();
}

static atomic_uint accepted;

static precedo_status submit_until_refused(void *unused) {
    (void)unused;
    counter_add(&runs);
    for (int priority = 0;; priority = (priority + 1) % 5) {
        precedo_future *future;
        const precedo_job job = {job_echo, &drops, priority - 1, .drop_arg = count_call};
        const precedo_status status = precedo_submit_job(executor, &job, &future);
        if (status != PRECEDO_OK) return status;
        accepted++;
        if (priority == 0) precedo_future_get(future, NULL);
        precedo_future_release(future);
    }
}

Test(shutdown, racing_eight_submitters_loses_no_job) {
    for (unsigned round = 0; round < 20; round++) {
        START(.workers = 2, .urgent_workers = round / 2 % 2);
        struct caller callers[8];
        for (size_t i = 0; i < 8; i++) caller_start(&callers[i], submit_until_refused, NULL);
        counter_await(&runs, (round + 1) * 8);
        precedo_executor_shutdown(executor, round % 2 ? PRECEDO_ABORT : PRECEDO_DRAIN);
        for (size_t i = 0; i < 8; i++) REQUIRE_STATUS(caller_join(&callers[i]), PRECEDO_SHUTDOWN);
        end_scene();
        cr_assert_eq(counter_read(&drops), accepted);
    }
}

Test(shutdown, destroy_lets_blocked_calls_out_first) {
    START_HELD(.workers = 1);
    struct caller waiters[4];
    struct caller destroyer;
    for (size_t i = 0; i < 4; i++) caller_start_blocked(&waiters[i], call_wait_idle, executor);
    caller_start_blocked(&destroyer, call_destroy, executor);
    gate_open(&gate);
    cr_assert_eq(caller_join(&destroyer), PRECEDO_OK);
    for (size_t i = 0; i < 4; i++) cr_assert_eq(caller_join(&waiters[i]), PRECEDO_OK);
}

Test(shutdown, a_future_outlives_its_executor_and_leaves_the_next_one_alone) {
    START(.workers = 1);
    precedo_future *const future = SUBMIT(executor, job_fail, (void *)3, 7, .label = "old");
    end_scene();
    START_HELD(.workers = 1);
    post_mark(0, "new");
    cr_assert_not(precedo_future_cancel(future, true));
    cr_assert_eq(precedo_future_set_priority(future, 1), PRECEDO_TOO_LATE);
    cr_assert_eq(precedo_future_priority(future), 7);
    cr_assert_str_eq(precedo_future_message(future), "code 3");
    cr_assert_eq(finish(future), PRECEDO_FAILED);
    cr_assert_eq(precedo_executor_failures(executor, &(precedo_failure){0}, 1, NULL), 0);
    cr_assert_str_eq(end_scene(), "new");
}

static precedo_status pester(void *future) {
    counter_add(&runs);
    for (int priority = 0; !precedo_future_is_done(future); priority ^= -1) {
        size_t ahead;
        precedo_future_set_priority(future, priority);
        precedo_future_position(future, &ahead);
        precedo_future_attempts(future);
    }
    return finish(future);
}

Test(shutdown, calls_on_a_future_may_race_with_destroy) {
    for (unsigned round = 1; round <= 100; round++) {
        START(.workers = 1, .urgent_workers = 1);
        precedo_executor_pause(executor);
        struct caller caller;
        caller_start(&caller, pester, submit(executor, 0, job_echo, NULL));
        counter_await(&runs, round);
        end_scene();
        REQUIRE_OK(caller_join(&caller));
    }
}
