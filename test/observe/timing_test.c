#include <criterion/criterion.h>
#include <limits.h>

#include "support/support.h"

TestSuite(timing, .timeout = 60);

static uint64_t runs_in_band(precedo_executor *executor, int priority) {
    precedo_times waits;
    precedo_times runs;
    REQUIRE_OK(precedo_executor_times(executor, priority, &waits, &runs));
    REQUIRE(waits.count == runs.count);
    return runs.count;
}

static int take_two_milliseconds(void *arg, void **result) {
    *result = arg;
    return (int)precedo_sleep(PRECEDO_MS(2));
}

Test(timing, is_off_until_it_is_started_once) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    precedo_future *untimed = SUBMIT(executor, .run = take_two_milliseconds, .tag = 1);
    REQUIRE_OK(precedo_future_get(untimed, NULL));
    cr_assert(precedo_future_run_time(untimed) == 0 && precedo_future_wait_time(NULL) == 0);
    cr_assert_eq(precedo_executor_times(executor, 0, NULL, NULL), PRECEDO_INVALID);

    REQUIRE_OK(precedo_executor_start_timing(executor, NULL));
    cr_assert_eq(precedo_executor_start_timing(executor, NULL), PRECEDO_TOO_LATE);
    cr_assert_eq(runs_in_band(executor, 0), 0);
    precedo_future_release(untimed);
    end_executor(executor);
}

static int item_of_two_milliseconds(void *context, size_t index) {
    (void)index;
    return take_two_milliseconds(NULL, &context);
}

Test(timing, a_loop_has_its_first_wait_and_the_time_of_all_its_workers) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    REQUIRE_OK(precedo_executor_start_timing(executor, NULL));
    precedo_executor_pause(executor);
    precedo_future *loop = NULL;
    REQUIRE_OK(precedo_for_each(executor, 0, 10, item_of_two_milliseconds, NULL, &loop));
    let_pass(PRECEDO_MS(3));
    precedo_executor_resume(executor);
    REQUIRE_OK(precedo_future_get(loop, NULL));
    cr_assert_geq(precedo_future_wait_time(loop), PRECEDO_MS(3));
    cr_assert_geq(precedo_future_run_time(loop), PRECEDO_MS(20));
    precedo_future_release(loop);
    end_executor(executor);
}

static void clean_up_slowly(void *unused) {
    (void)unused;
    let_pass(PRECEDO_MS(2));
}

static void call_back_slowly(void *context, precedo_future *future) {
    (void)future;
    clean_up_slowly(context);
}

/* The earlier jobs warm the worker up, so that the last of them is tiny. */
Test(timing, what_follows_a_tiny_job_is_part_of_the_next_ones_wait) {
    const precedo_job tiny[] = {{.run = job_echo, .drop_arg = clean_up_slowly},
                                {.run = job_echo, .on_done = call_back_slowly}};
    precedo_executor *executor = EXECUTOR(.workers = 1);
    REQUIRE_OK(precedo_executor_start_timing(executor, NULL));
    for (size_t i = 0; i < COUNT_OF(tiny); i++) {
        precedo_executor_pause(executor);
        for (int j = 0; j < 10; j++) post(executor, 0, job_echo, NULL);
        REQUIRE_OK(precedo_submit_job(executor, &tiny[i], NULL));
        precedo_future *next = submit(executor, 0, job_echo, NULL);
        precedo_executor_resume(executor);
        REQUIRE_OK(precedo_future_get(next, NULL));
        cr_assert_geq(precedo_future_wait_time(next), PRECEDO_MS(2));
        precedo_future_release(next);
    }
    end_executor(executor);
}

Test(timing, splits_a_jobs_life_into_waiting_and_running) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    REQUIRE_OK(precedo_executor_start_timing(executor, NULL));
    const precedo_duration before = time_now();
    precedo_future *first = submit(executor, PRECEDO_INTERACTIVE, take_two_milliseconds, NULL);
    REQUIRE_OK(precedo_future_get(first, NULL));
    precedo_executor_pause(executor);
    precedo_future *second = submit(executor, PRECEDO_BATCH, take_two_milliseconds, NULL);
    cr_assert_eq(precedo_future_get_for(second, PRECEDO_MS(3), NULL), PRECEDO_TIMEOUT);
    precedo_executor_resume(executor);
    REQUIRE_OK(precedo_future_get(second, NULL));

    const precedo_duration waited = precedo_future_wait_time(second);
    const precedo_duration ran = precedo_future_run_time(second);
    cr_assert(waited >= PRECEDO_MS(3) && ran >= PRECEDO_MS(2));
    cr_assert_leq(precedo_future_run_time(first) + waited + ran, time_now() - before);
    precedo_times waits;
    precedo_times runs;
    REQUIRE_OK(precedo_executor_times(executor, INT_MAX, &waits, &runs));
    cr_assert(waits.count == 1 && waits.max == waited && runs.mean == ran);
    precedo_future_release(first);
    precedo_future_release(second);
    end_executor(executor);
}

Test(timing, sorts_any_number_of_priorities_into_bands) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    const int starts[] = {-100, 7};
    REQUIRE_OK(precedo_executor_start_timing(
        executor, &(precedo_timing_options){.band_starts = starts, .band_start_count = 2}));
    for (int priority = -500; priority < 500; priority++) post(executor, priority, job_echo, NULL);
    REQUIRE_OK(precedo_executor_wait_idle(executor, PRECEDO_FOREVER));
    cr_assert_eq(runs_in_band(executor, INT_MIN), 400);
    cr_assert_eq(runs_in_band(executor, -100), 107);
    cr_assert_eq(runs_in_band(executor, 7), 493);
    end_executor(executor);
}

Test(timing, refuses_bad_options) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    const int starts[PRECEDO_MAX_BANDS] = {5, 5};
    const precedo_timing_options bad[] = {
        {.band_starts = starts, .band_start_count = 2},
        {.band_starts = starts, .band_start_count = PRECEDO_MAX_BANDS},
        {.band_start_count = 1},
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        cr_assert_eq(precedo_executor_start_timing(executor, &bad[i]), PRECEDO_INVALID);
    cr_assert_eq(precedo_executor_start_timing(NULL, NULL), PRECEDO_INVALID);
    end_executor(executor);
}

static void before_job(void *context, const precedo_future *job) {
    trail_add(context);
    trail_add(precedo_future_label(job));
}

static void after_job(void *context, const precedo_future *job, precedo_status status, bool again) {
    REQUIRE(context && precedo_future_is_running(job) && status == PRECEDO_FAILED);
    trail_add(again ? ">+" : ">");
}

Test(timing, hooks_surround_each_attempt) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    const precedo_timing_options options = {
        .context = MARK("<"), .before_job = before_job, .after_job = after_job};
    REQUIRE_OK(precedo_executor_start_timing(executor, &options));
    finish(SUBMIT(executor, .run = job_fail, .arg = (void *)1, .retries = 1, .label = "a"));
    cr_assert_str_eq(trail_take(), "<a>+<a>");
    cr_assert_eq(runs_in_band(executor, 0), 2);
    end_executor(executor);
}
