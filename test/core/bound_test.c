/* max_queued and its three policies. */
#include "scene.h"

TestSuite(bound, .timeout = 60);

static precedo_status try_mark(int priority, const char *text) {
    precedo_future *future = (void *)&gate;
    const precedo_job job = {job_echo, MARK(text), priority, .drop_arg = mark_call};
    const precedo_status status = precedo_submit_job(executor, &job, &future);
    REQUIRE((status == PRECEDO_OK) == (future != NULL));
    precedo_future_release(future);
    return status;
}

Test(bound, reject_counts_waiting_jobs_and_not_running_ones) {
    START_HELD(.workers = 1, .max_queued = 2);
    precedo_future *const delayed = SUBMIT(executor, job_forbidden, .delay = HOUR);
    post_mark(1, "a");
    cr_assert_eq(try_mark(0, "x"), PRECEDO_FULL);
    cr_assert_eq(precedo_submit(executor, 0, job_forbidden, NULL, NULL), PRECEDO_FULL);
    cr_assert(precedo_future_cancel(delayed, false));
    cr_assert_eq(try_mark(1, "b"), PRECEDO_OK);
    cr_assert_eq(try_mark(1, "x"), PRECEDO_FULL);
    precedo_future_release(delayed);
    cr_assert_str_eq(end_scene(), "ab");
}

Test(bound, batch_work_never_shuts_an_urgent_job_out) {
    for (int policy = PRECEDO_REJECT; policy <= PRECEDO_EVICT; policy++)
        for (unsigned urgent_workers = 0; urgent_workers < 2; urgent_workers++) {
            START(.workers = 1, .urgent_workers = urgent_workers, .max_queued = 2,
                  .on_full = (precedo_on_full)policy);
            precedo_executor_pause(executor);
            for (int i = 0; i < 2; i++) post_mark(PRECEDO_BATCH, "");
            for (int i = 0; i < 2; i++) post_mark(PRECEDO_INTERACTIVE, "u");
            const precedo_job third = {job_forbidden, .priority = PRECEDO_INTERACTIVE, .submit_timeout = -1};
            cr_assert_eq(precedo_submit_job(executor, &third, NULL), PRECEDO_FULL);
            cr_assert_str_eq(end_scene(), "uu");
        }
}

Test(bound, a_promoted_job_moves_to_the_urgent_allowance) {
    START_HELD(.workers = 1, .max_queued = 1);
    precedo_future *const future = submit(executor, 5, job_mark, MARK("a"));
    REQUIRE_OK(precedo_future_set_priority(future, -5));
    cr_assert_eq(try_mark(-5, "x"), PRECEDO_FULL);
    cr_assert_eq(try_mark(5, "b"), PRECEDO_OK);
    precedo_future_release(future);
    cr_assert_str_eq(end_scene(), "ab");
}

Test(bound, changes_of_priority_cannot_grow_the_queue_past_both_allowances) {
    for (int priority = -5; priority <= 5; priority += 10) {
        START(.workers = 1, .max_queued = 2);
        precedo_executor_pause(executor);
        for (int i = 0; i < 4; i++) {
            precedo_future *const future = submit(executor, priority, job_mark, MARK("a"));
            REQUIRE_OK(precedo_future_set_priority(future, -priority));
            precedo_future_release(future);
        }
        cr_assert_eq(try_mark(priority, "x"), PRECEDO_FULL);
        cr_assert_eq(try_mark(-priority, "x"), PRECEDO_FULL);
        cr_assert_str_eq(end_scene(), "aaaa");
    }
}

Test(bound, jobs_that_expire_make_room) {
    START_HELD(.workers = 1, .max_queued = 3);
    precedo_future *futures[3];
    for (size_t i = 0; i < 3; i++)
        futures[i] = SUBMIT(executor, job_forbidden, .start_within = PRECEDO_MS(1));
    for (size_t i = 0; i < 3; i++) cr_assert_eq(finish(futures[i]), PRECEDO_EXPIRED);
    for (size_t i = 0; i < 3; i++) post_mark(0, "n");
    cr_assert_str_eq(end_scene(), "nnn");
}

Test(bound, a_job_that_has_started_is_past_the_bound_and_eviction) {
    START(.workers = 1, .max_queued = 1, .on_full = PRECEDO_EVICT);
    precedo_future *const backing_off =
        SUBMIT(executor, job_fail, .priority = 9, .retries = 1, .retry_delay = HOUR);
    AWAIT(precedo_future_attempts(backing_off) == 1);
    hold_all(executor);
    REQUIRE_OK(precedo_future_set_priority(backing_off, 8));
    post_mark(1, "a");
    cr_assert_eq(try_mark(1, "x"), PRECEDO_FULL);
    cr_assert(precedo_future_cancel(backing_off, false));
    cr_assert_eq(try_mark(1, "x"), PRECEDO_FULL);
    precedo_future_release(backing_off);
    cr_assert_str_eq(end_scene(), "a");
}

/* Blocking */

static precedo_status submit_mark(void *text) {
    return try_mark(0, text);
}

static precedo_status submit_urgent_mark(void *text) {
    return try_mark(-1, text);
}

Test(bound, a_blocked_submit_goes_on_when_a_job_starts) {
    START_HELD(.workers = 1, .max_queued = 1, .on_full = PRECEDO_BLOCK);
    post_mark(0, "a");
    struct caller callers[4];
    for (size_t i = 0; i < 4; i++) caller_start_blocked(&callers[i], submit_mark, MARK("b"));
    gate_open(&gate);
    for (size_t i = 0; i < 4; i++) cr_assert_eq(caller_join(&callers[i]), PRECEDO_OK);
    cr_assert_str_eq(end_scene(), "abbbb");
}

Test(bound, or_when_one_is_cancelled_or_moves_to_the_other_allowance) {
    START_HELD(.workers = 1, .max_queued = 1, .on_full = PRECEDO_BLOCK);
    precedo_future *const future = submit(executor, 0, job_forbidden, NULL);
    struct caller caller;
    caller_start_blocked(&caller, submit_mark, MARK("b"));
    REQUIRE_OK(precedo_future_set_priority(future, -1));
    cr_assert_eq(caller_join(&caller), PRECEDO_OK);

    caller_start_blocked(&caller, submit_urgent_mark, MARK("a"));
    cr_assert(precedo_future_cancel(future, false));
    cr_assert_eq(caller_join(&caller), PRECEDO_OK);
    precedo_future_release(future);
    cr_assert_str_eq(end_scene(), "ab");
}

Test(bound, a_blocked_submit_can_time_out) {
    START_HELD(.workers = 1, .max_queued = 1, .on_full = PRECEDO_BLOCK);
    post_mark(0, "a");
    const precedo_duration start = time_now();
    const precedo_job job = {job_forbidden, MARK("x"), .drop_arg = mark_call, .submit_timeout = A_MOMENT};
    cr_assert_eq(precedo_submit_job(executor, &job, NULL), PRECEDO_FULL);
    cr_assert_geq(time_since(start), A_MOMENT);
    cr_assert_str_eq(end_scene(), "a");
}

static int overfill_own_queue(void *arg, void **result) {
    gate_pass(&gate);
    REQUIRE_STATUS(try_mark(0, "x"), PRECEDO_FULL);
    return job_at_gate(arg, result);
}

Test(bound, workers_that_submit_to_their_own_full_queue_do_not_block) {
    static struct gate refused;
    START(.workers = 2, .max_queued = 1, .on_full = PRECEDO_BLOCK);
    for (int i = 0; i < 2; i++) post(executor, 0, overfill_own_queue, &refused);
    post_mark(0, "a");
    gate_open(&gate);
    gate_await_arrivals(&refused, 2);
    gate_open(&refused);
    cr_assert_str_eq(end_scene(), "a");
}

static void submit_as_cleanup(void *text) {
    REQUIRE_OK(try_mark(0, text));
}

Test(bound, a_blocked_cleanup_does_not_hold_up_the_ending_that_makes_room) {
    START(.workers = 1, .max_queued = 1, .on_full = PRECEDO_BLOCK);
    precedo_executor *const other = EXECUTOR(.workers = 1);
    precedo_executor_pause(other);
    precedo_future_release(SUBMIT(other, job_forbidden, MARK("b"), .drop_arg = submit_as_cleanup));
    precedo_future *const before = submit(other, 0, job_forbidden, NULL);
    precedo_future_release(SUBMIT(executor, job_forbidden, .after = &before, .after_count = 1));
    precedo_executor_shutdown(other, PRECEDO_ABORT);
    precedo_future_release(before);
    end_executor(other);
    cr_assert_str_eq(end_scene(), "b");
}

static void overfill_as_cleanup(void *text) {
    post_mark(0, text);
    REQUIRE_STATUS(try_mark(0, "x"), PRECEDO_FULL);
}

/* An expiry here ends a job of the other executor, whose cleanup so runs on this one's timer thread. */
Test(bound, the_timer_thread_never_blocks_on_its_own_queue) {
    START_HELD(.workers = 1, .max_queued = 1, .on_full = PRECEDO_BLOCK);
    precedo_executor *const other = EXECUTOR(.workers = 1);
    precedo_promise *start = NULL;
    precedo_future *started = NULL;
    REQUIRE_OK(precedo_promise_create(NULL, &start, &started));
    precedo_future *const expiring =
        SUBMIT(executor, job_forbidden, .start_within = 1, .after = &started, .after_count = 1);
    precedo_future *const dependent = SUBMIT(other, job_forbidden, MARK("a"), .drop_arg = overfill_as_cleanup,
                                             .after = &expiring, .after_count = 1);
    REQUIRE_OK(precedo_promise_resolve(start, NULL));
    cr_assert_eq(finish(dependent), PRECEDO_EXPIRED);
    precedo_future_release(expiring);
    precedo_future_release(started);
    precedo_promise_release(start);
    end_executor(other);
    cr_assert_str_eq(end_scene(), "a");
}

static void check_ending_wakes_blocked_submits(caller_fn *ending) {
    START_HELD(.workers = 1, .max_queued = 1, .on_full = PRECEDO_BLOCK);
    post_mark(0, "");
    post_mark(-1, "");
    struct caller callers[4];
    struct caller ender;
    for (size_t i = 0; i < 4; i++)
        caller_start_blocked(&callers[i], i % 2 ? submit_mark : submit_urgent_mark, MARK("x"));
    caller_start(&ender, ending, executor);
    for (size_t i = 0; i < 4; i++) cr_assert_eq(caller_join(&callers[i]), PRECEDO_SHUTDOWN);
    gate_open(&gate);
    cr_assert_eq(caller_join(&ender), PRECEDO_OK);
    cr_assert_str_eq(trail_take(), "");
}

static precedo_status abort_and_destroy(void *doomed) {
    precedo_executor_shutdown(doomed, PRECEDO_ABORT);
    return precedo_executor_destroy(doomed);
}

Test(bound, a_drain_wakes_blocked_submits) {
    check_ending_wakes_blocked_submits(call_destroy);
}

Test(bound, so_does_an_abort) {
    check_ending_wakes_blocked_submits(abort_and_destroy);
}

/* Evicting */

Test(bound, the_newest_of_the_least_urgent_is_evicted_before_submit_returns) {
    START_HELD(.workers = 1, .max_queued = 4, .on_full = PRECEDO_EVICT);
    REQUIRE_OK(try_mark(INT32_MAX, "1"));
    REQUIRE_OK(try_mark(5, "2"));
    REQUIRE_OK(try_mark(INT32_MAX, "3"));
    REQUIRE_OK(try_mark(5, "4"));
    cr_assert_eq(try_mark(INT32_MAX, "x"), PRECEDO_FULL);
    for (int i = 0; i < 3; i++) REQUIRE_OK(try_mark(INT32_MIN, "u"));
    cr_assert_str_eq(trail_take(), "314");
    cr_assert_eq(try_mark(5, "x"), PRECEDO_FULL);
    cr_assert_eq(try_mark(6, "x"), PRECEDO_FULL);
    cr_assert_str_eq(end_scene(), "uuu2");
}

Test(bound, eviction_follows_new_priorities_and_wakes_the_waiter) {
    START(.workers = 1, .urgent_workers = 1, .max_queued = 2, .on_full = PRECEDO_EVICT);
    precedo_executor_pause(executor);
    precedo_future *const demoted = SUBMIT(executor, job_forbidden, .priority = -5, .delay = HOUR);
    precedo_future *const promoted = submit(executor, 5, job_forbidden, NULL);
    REQUIRE_OK(precedo_future_set_priority(demoted, 1));
    REQUIRE_OK(precedo_future_set_priority(promoted, -1));
    struct caller waiter;
    caller_start_blocked(&waiter, call_get, demoted);
    post_mark(-2, "u");
    cr_assert_eq(caller_join(&waiter), PRECEDO_FULL);
    cr_assert_not(precedo_future_is_done(promoted));
    post_mark(-2, "u");
    cr_assert(final_status(demoted) == PRECEDO_FULL && final_status(promoted) == PRECEDO_FULL);
    cr_assert_str_eq(end_scene(), "uu");
}
