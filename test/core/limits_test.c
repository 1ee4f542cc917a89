/* delay, start_within and run_limit. */
#include "scene.h"

TestSuite(limits, .timeout = 60);

static struct counter calls;

static int check_not_before(void *instant, void **result) {
    (void)result;
    REQUIRE(time_now() >= *(precedo_duration *)instant);
    counter_add(&calls);
    return 0;
}

Test(limits, no_delayed_job_starts_early) {
    static precedo_duration due[1000];
    START(.workers = 2);
    struct random dice = {1};
    for (size_t i = 0; i < COUNT_OF(due); i++) {
        const precedo_duration delay = random_below(&dice, (uint32_t)A_MOMENT) - PRECEDO_MS(1);
        due[i] = time_now() + delay;
        precedo_future_release(SUBMIT(executor, check_not_before, &due[i], .delay = delay));
    }
    end_scene();
    cr_assert_eq(counter_read(&calls), COUNT_OF(due));
}

Test(limits, a_short_delay_does_not_wait_for_a_long_one_set_before) {
    START(.workers = 1);
    precedo_future *const distant = SUBMIT(executor, job_forbidden, .delay = PRECEDO_FOREVER - 1);
    precedo_future *const later = SUBMIT(executor, job_forbidden, .delay = HOUR);
    let_pass(A_MOMENT);
    cr_assert_eq(finish(SUBMIT(executor, job_echo, .delay = PRECEDO_MS(1))), PRECEDO_OK);
    cr_assert(precedo_future_cancel(later, false));
    end_scene();
    cr_assert(final_status(later) == PRECEDO_CANCELLED && final_status(distant) == PRECEDO_CANCELLED);
}

static bool has_ahead(const precedo_future *future, size_t count) {
    size_t ahead;
    return precedo_future_position(future, &ahead) == PRECEDO_OK && ahead == count;
}

Test(limits, a_delay_ends_while_every_worker_is_busy_and_then_priority_decides) {
    START_HELD(.workers = 1);
    post_mark(1, "a");
    precedo_future *const last = submit(executor, 2, job_mark, MARK("d"));
    precedo_future_release(SUBMIT(executor, job_mark, MARK("b"), 1, .delay = PRECEDO_MS(1)));
    AWAIT(has_ahead(last, 2));
    post_mark(1, "c");
    cr_assert_str_eq(end_scene(), "abcd");
    precedo_future_release(last);
}

Test(limits, a_job_expires_unrun_while_every_worker_is_busy) {
    START_HELD(.workers = 1);
    const precedo_duration start = time_now();
    precedo_future *const future = SUBMIT(executor, job_forbidden, &calls, .drop_arg = count_call,
                                          .delay = A_MOMENT, .start_within = A_MOMENT);
    cr_assert_eq(precedo_future_get(future, NULL), PRECEDO_EXPIRED);
    cr_assert_geq(time_since(start), 2 * A_MOMENT);
    cr_assert(counter_read(&calls) == 1 && precedo_future_attempts(future) == 0 &&
              !precedo_future_take(future));
    precedo_future_release(future);
    end_scene();
}

Test(limits, a_negative_limit_is_already_spent) {
    static const precedo_duration spent[] = {-1, INT64_MIN};
    START(.workers = 1);
    for (size_t i = 0; i < COUNT_OF(spent); i++) {
        cr_assert_eq(finish(SUBMIT(executor, job_forbidden, .start_within = spent[i])), PRECEDO_EXPIRED);
        cr_assert_eq(finish(SUBMIT(executor, job_until_stopped, .run_limit = spent[i])), PRECEDO_OVERRAN);
        cr_assert_eq(finish(SUBMIT(executor, job_echo, .delay = spent[i])), PRECEDO_OK);
    }
    end_scene();
}

Test(limits, the_longest_ones_do_not_wrap_round) {
    START(.workers = 1);
    const precedo_duration longest = PRECEDO_FOREVER - 1;
    cr_assert_eq(finish(SUBMIT(executor, job_echo, .start_within = longest, .run_limit = longest)),
                 PRECEDO_OK);
    end_scene();
}

static void pass_the_gate(void *arg) {
    gate_pass(arg);
}

static int sleep_for(void *duration, void **result) {
    (void)result;
    let_pass((intptr_t)duration);
    return 0;
}

Test(limits, hold_even_while_the_timer_thread_is_stuck_in_a_callback) {
    START(.workers = 1);
    precedo_executor_pause(executor);
    precedo_future_release(
        SUBMIT(executor, job_forbidden, &gate, .drop_arg = pass_the_gate, .start_within = 1));
    gate_await_arrivals(&gate, 1);
    precedo_future *const expired = SUBMIT(executor, job_forbidden, .start_within = 1);
    precedo_future *const overran =
        SUBMIT(executor, sleep_for, (void *)PRECEDO_MS(2), .run_limit = PRECEDO_MS(1));
    precedo_executor_resume(executor);
    cr_assert_eq(finish(expired), PRECEDO_EXPIRED);
    cr_assert_eq(finish(overran), PRECEDO_OVERRAN);
    end_scene();
}

/* A machine that is slow may let the first start expire, but once started the job must be safe. */
static bool retries_past_its_start_deadline(void) {
    precedo_future *const future =
        SUBMIT(executor, job_fail, .retries = 1, .retry_delay = 2 * A_MOMENT, .start_within = A_MOMENT);
    const precedo_status status = precedo_future_get(future, NULL);
    REQUIRE(precedo_future_attempts(future) == (status == PRECEDO_EXPIRED ? 0 : 2));
    precedo_future_release(future);
    return status == PRECEDO_FAILED;
}

Test(limits, a_job_that_has_started_is_past_start_within) {
    START(.workers = 1);
    AWAIT(retries_past_its_start_deadline());
    end_scene();
}

static int fail_when_stopped(void *arg, void **result) {
    job_until_stopped(NULL, result);
    gate_pass(&gate);
    *result = arg;
    return job_fail((void *)4, result);
}

Test(limits, an_overrun_requests_a_stop_waits_for_the_body_and_beats_its_code) {
    START(.workers = 1);
    const precedo_duration start = time_now();
    precedo_future *const future = SUBMIT(executor, fail_when_stopped, &calls, .run_limit = A_MOMENT);
    gate_await_arrivals(&gate, 1);
    cr_assert_geq(time_since(start), A_MOMENT);
    cr_assert_not(precedo_future_is_done(future));
    end_scene();
    cr_assert(!precedo_future_error(future) && !*precedo_future_message(future));
    cr_assert_eq(precedo_future_take(future), &calls);
    cr_assert_eq(final_status(future), PRECEDO_OVERRAN);
}

/* Only a stalled machine makes one of them overrun, and not every time. */
static bool both_fit_their_limits(void) {
    const precedo_job job = {sleep_for, (void *)PRECEDO_MS(60), .run_limit = PRECEDO_MS(100)};
    precedo_future *const futures[] = {submit_job(executor, &job), submit_job(executor, &job)};
    const bool first_fits = finish(futures[0]) == PRECEDO_OK;
    return finish(futures[1]) == PRECEDO_OK && first_fits;
}

Test(limits, time_in_the_queue_does_not_count_against_run_limit) {
    START(.workers = 1);
    AWAIT(both_fit_their_limits());
    end_scene();
}

static int work_and_yield(void *arg, void **result) {
    sleep_for(arg, result);
    REQUIRE(counter_add(&calls) <= 10);
    return precedo_yield();
}

Test(limits, the_run_limit_adds_up_across_yields_and_beats_one) {
    START(.workers = 1);
    cr_assert_eq(
        finish(SUBMIT(executor, work_and_yield, (void *)PRECEDO_MS(1), .run_limit = PRECEDO_MS(9.5))),
        PRECEDO_OVERRAN);
    end_scene();
}

static int yield_to_a_slow_job(void *arg, void **result) {
    (void)result;
    if (counter_add(arg) > 1) return 0;
    post(executor, -1, sleep_for, (void *)(2 * A_MOMENT));
    return precedo_yield();
}

static bool fits_its_limit_around_a_yield(void) {
    struct counter own_calls = {0};
    return finish(SUBMIT(executor, yield_to_a_slow_job, &own_calls, .run_limit = A_MOMENT)) == PRECEDO_OK;
}

Test(limits, but_not_the_time_between_them) {
    START(.workers = 1);
    AWAIT(fits_its_limit_around_a_yield());
    end_scene();
}

Test(limits, thousands_that_fall_due_together_all_fire) {
    START_HELD(.workers = 1);
    for (int i = 0; i < 5000; i++)
        precedo_future_release(
            SUBMIT(executor, job_forbidden, &calls, .drop_arg = count_call, .start_within = 1));
    counter_await(&calls, 5000);
    end_scene();
}
