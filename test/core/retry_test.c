/* Trying a failed job again. */
#include <limits.h>

#include "scene.h"

TestSuite(retry, .timeout = 60);

struct flaky {
    unsigned failures; /* How many attempts fail. */
    unsigned calls;
    precedo_duration called_at[80];
};

static struct counter drops;

static int job_flaky(void *arg, void **result) {
    struct flaky *const flaky = arg;
    REQUIRE(!*result && precedo_attempt() == flaky->calls + 1);
    flaky->called_at[flaky->calls++] = time_now();
    *result = &drops;
    return flaky->calls <= flaky->failures ? job_fail((void *)(uintptr_t)flaky->calls, result) : 0;
}

Test(retry, stops_at_the_first_success_and_drops_what_came_before) {
    START(.workers = 2);
    struct flaky flaky = {.failures = 2};
    precedo_future *const future =
        SUBMIT(executor, job_flaky, &flaky, .retries = 5, .drop_result = count_call);
    cr_assert_eq(precedo_future_get(future, NULL), PRECEDO_OK);
    cr_assert(flaky.calls == 3 && precedo_future_attempts(future) == 3 && counter_read(&drops) == 2);
    cr_assert(!precedo_future_error(future) && !*precedo_future_message(future));
    precedo_future_release(future);
    end_scene();
}

Test(retry, ends_with_the_last_failure) {
    START(.workers = 1);
    struct flaky flaky = {.failures = 9};
    precedo_future *const future = SUBMIT(executor, job_flaky, &flaky, .retries = 2);
    cr_assert_eq(precedo_future_get(future, NULL), PRECEDO_FAILED);
    cr_assert(precedo_future_attempts(future) == 3 && precedo_future_error(future) == 3);
    cr_assert_str_eq(precedo_future_message(future), "code 3");
    precedo_future_release(future);
    end_scene();
}

static int mark_and_fail(void *text, void **result) {
    return !job_mark(text, result);
}

Test(retry, goes_behind_its_equals_and_drops_its_argument_once) {
    START_HELD(.workers = 1);
    precedo_future_release(SUBMIT(executor, mark_and_fail, MARK("r"), .retries = 1, .drop_arg = mark_call));
    post_mark(0, "a");
    post_mark(1, "b");
    cr_assert_str_eq(end_scene(), "rarrb");
}

Test(retry, the_delay_doubles) {
    START(.workers = 1);
    struct flaky flaky = {.failures = 4};
    REQUIRE_OK(finish(SUBMIT(executor, job_flaky, &flaky, .retries = 4, .retry_delay = PRECEDO_MS(2))));
    for (unsigned i = 0; i < 4; i++)
        cr_assert_geq(flaky.called_at[i + 1] - flaky.called_at[i], PRECEDO_MS(2) << i);
    end_scene();
}

Test(retry, up_to_its_cap_for_more_doublings_than_a_word_has_bits) {
    START(.workers = 1);
    struct flaky flaky = {.failures = 70};
    REQUIRE_OK(finish(SUBMIT(executor, job_flaky, &flaky, .retries = INT_MAX, .retry_delay = PRECEDO_US(100),
                             .retry_max_delay = PRECEDO_US(400))));
    for (unsigned i = 2; i < 70; i++)
        cr_assert_geq(flaky.called_at[i + 1] - flaky.called_at[i], PRECEDO_US(400));
    end_scene();
}

#define JITTERED PRECEDO_MS(40)

static bool some_retry_comes_early(void) {
    static struct flaky jobs[20];
    for (struct flaky *job = jobs; job < jobs + COUNT_OF(jobs); job++) {
        *job = (struct flaky){.failures = 1};
        precedo_future_release(
            SUBMIT(executor, job_flaky, job, .retries = 1, .retry_delay = JITTERED, .retry_jitter = 0.5));
    }
    REQUIRE_OK(call_wait_idle(executor));
    unsigned early = 0;
    for (const struct flaky *job = jobs; job < jobs + COUNT_OF(jobs); job++) {
        REQUIRE(job->called_at[1] - job->called_at[0] >= JITTERED / 2);
        early += job->called_at[1] - job->called_at[0] < JITTERED * 3 / 4;
    }
    return early > 0 && early < COUNT_OF(jobs);
}

Test(retry, jitter_cuts_waits_by_differing_shares_up_to_its_own) {
    START(.workers = 1);
    AWAIT(some_retry_comes_early());
    end_scene();
}

static int fail_half_way(void *arg, void **result) {
    precedo_set_progress(0.5);
    return job_fail(arg, result);
}

Test(retry, a_back_off_holds_no_worker_shows_nothing_and_ends_on_cancel) {
    START(.workers = 1);
    precedo_future *const future = SUBMIT(executor, fail_half_way, .retries = 1, .retry_delay = HOUR);
    cr_assert_eq(run_job(job_echo, NULL), PRECEDO_OK);
    cr_assert(!precedo_future_is_running(future) && precedo_future_attempts(future) == 1);
    cr_assert(!precedo_future_error(future) && precedo_future_progress(future) == 0);
    cr_assert_eq(precedo_future_set_priority(future, 3), PRECEDO_OK);
    cr_assert(precedo_future_cancel(future, false));
    cr_assert(precedo_future_attempts(future) == 1 && !*precedo_future_message(future));
    cr_assert_eq(final_status(future), PRECEDO_CANCELLED);
    end_scene();
}

static bool only_below_three(void *arg, precedo_status status, int code) {
    REQUIRE(status == PRECEDO_FAILED && code == (int)((struct flaky *)arg)->calls &&
            precedo_worker_index() == 0);
    return code < 3;
}

Test(retry, the_job_can_say_which_failures_deserve_one) {
    START(.workers = 1);
    struct flaky flaky = {.failures = 9};
    cr_assert_eq(finish(SUBMIT(executor, job_flaky, &flaky, .retries = 9, .retry_if = only_below_three)),
                 PRECEDO_FAILED);
    cr_assert_eq(flaky.calls, 3);
    end_scene();
}

static bool after_overrun(void *arg, precedo_status status, int code) {
    (void)arg;
    return status == PRECEDO_OVERRAN && code == 0;
}

Test(retry, follows_an_overrun_only_on_request_and_with_a_fresh_limit) {
    START(.workers = 1);
    struct counter calls = {0};
    precedo_job job = {job_until_stopped, &calls, .retries = 2, .run_limit = PRECEDO_MS(5)};
    cr_assert_eq(finish(submit_job(executor, &job)), PRECEDO_OVERRAN);
    cr_assert_eq(counter_read(&calls), 1);

    job.retry_if = after_overrun;
    const precedo_duration start = time_now();
    cr_assert_eq(finish(submit_job(executor, &job)), PRECEDO_OVERRAN);
    cr_assert_eq(counter_read(&calls), 4);
    cr_assert_geq(time_since(start), PRECEDO_MS(15));
    end_scene();
}

Test(retry, earlier_attempts_carry_the_numbering_and_the_doubling_on) {
    START(.workers = 1);
    struct flaky flaky = {.failures = 9, .calls = 3};
    precedo_future *const future = SUBMIT(executor, job_flaky, &flaky, .earlier_attempts = 3, .retries = 1,
                                          .retry_delay = PRECEDO_MS(1));
    end_scene();
    cr_assert_eq(precedo_future_attempts(future), 5);
    cr_assert_geq(flaky.called_at[4] - flaky.called_at[3], PRECEDO_MS(8));
    precedo_future_release(future);
}
