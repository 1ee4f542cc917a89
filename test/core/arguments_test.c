/* Bad arguments, durations, and programs built against other releases. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "scene.h"

TestSuite(arguments, .timeout = 60);

static void *const STALE = &gate;

Test(arguments, bad_options_are_refused) {
    static const precedo_executor_options bad[] = {
        {.workers = PRECEDO_MAX_WORKERS + 1},
        {.workers = UINT_MAX},
        {.urgent_workers = PRECEDO_MAX_WORKERS + 1},
        {.worker_nice = -1},
        {.oldest_every = 1},
        {.on_full = (precedo_on_full)3},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        executor = STALE;
        cr_expect_eq(precedo_executor_create(&bad[i], &executor), PRECEDO_INVALID, "case %zu", i);
        cr_expect_null(executor);
    }
    cr_assert_eq(precedo_executor_create(NULL, NULL), PRECEDO_INVALID);
}

Test(arguments, a_bad_job_is_refused_untouched) {
    static const precedo_job bad[] = {
        {.run = NULL},
        {.run = job_forbidden, .retries = UINT_MAX},
        {.run = job_forbidden, .earlier_attempts = UINT_MAX},
        {.run = job_forbidden, .earlier_attempts = 1, .period = 1},
        {.run = job_forbidden, .retry_max_delay = -1},
        {.run = job_forbidden, .retry_jitter = -0.1},
        {.run = job_forbidden, .retry_jitter = 1.1},
        {.run = job_forbidden, .retry_jitter = NAN},
        {.run = job_forbidden, .period = -1},
        {.run = job_forbidden, .spacing = (precedo_spacing)2},
    };
    START(.workers = 1);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        precedo_job job = bad[i];
        job.arg = MARK("dropped");
        job.drop_arg = mark_call;
        precedo_future *future = STALE;
        cr_expect_eq(precedo_submit_job(executor, &job, &future), PRECEDO_INVALID, "case %zu", i);
        cr_expect_null(future);
    }
    cr_assert_str_eq(end_scene(), "");
}

Test(arguments, a_submit_that_lacks_something_is_refused) {
    START(.workers = 1);
    precedo_future *futures[] = {STALE, STALE, STALE, STALE};
    cr_assert_eq(precedo_submit(NULL, 0, job_forbidden, NULL, &futures[0]), PRECEDO_INVALID);
    cr_assert_eq(precedo_submit(executor, 0, NULL, NULL, &futures[1]), PRECEDO_INVALID);
    cr_assert_eq(precedo_submit_job(executor, NULL, &futures[2]), PRECEDO_INVALID);
    cr_assert_eq(precedo_submit_job(NULL, &(precedo_job){.run = job_forbidden}, &futures[3]),
                 PRECEDO_INVALID);
    cr_assert(!futures[0] && !futures[1] && !futures[2] && !futures[3]);
    cr_assert_eq(precedo_submit(executor, 0, NULL, NULL, NULL), PRECEDO_INVALID);
    end_scene();
}

Test(arguments, a_null_executor_is_harmless) {
    precedo_executor_pause(NULL);
    precedo_executor_resume(NULL);
    precedo_executor_shutdown(NULL, PRECEDO_ABORT);
    cr_assert_eq(precedo_executor_workers(NULL), 0);
    cr_assert_eq(precedo_executor_wait_idle(NULL, PRECEDO_FOREVER), PRECEDO_INVALID);
    cr_assert_eq(precedo_executor_destroy(NULL), PRECEDO_OK);
    precedo_failure failure;
    uint64_t omitted = 9;
    cr_assert_eq(precedo_executor_failures(NULL, &failure, 1, &omitted), 0);
    cr_assert_eq(omitted, 0);
}

Test(arguments, a_null_future_is_harmless) {
    void *results[] = {STALE, STALE, STALE};
    cr_assert_eq(precedo_future_get(NULL, &results[0]), PRECEDO_INVALID);
    cr_assert_eq(precedo_future_get_for(NULL, 0, &results[1]), PRECEDO_INVALID);
    cr_assert_eq(precedo_future_cancel_and_wait(NULL, &results[2]), PRECEDO_INVALID);
    cr_assert(!results[0] && !results[1] && !results[2] && !precedo_future_take(NULL));
    size_t ahead = 9;
    cr_assert_eq(precedo_future_position(NULL, &ahead), PRECEDO_INVALID);
    cr_assert_eq(precedo_future_set_priority(NULL, 1), PRECEDO_INVALID);
    cr_assert(!precedo_future_cancel(NULL, true) && !precedo_future_is_done(NULL));
    cr_assert(!precedo_future_is_cancelled(NULL) && !precedo_future_is_running(NULL));
    cr_assert(!ahead && !precedo_future_priority(NULL) && !precedo_future_attempts(NULL));
    cr_assert(!precedo_future_error(NULL) && !precedo_future_tag(NULL) && precedo_future_progress(NULL) == 0);
    cr_assert(!*precedo_future_message(NULL) && !*precedo_future_label(NULL));
    precedo_future_retain(NULL);
    precedo_future_release(NULL);
}

Test(arguments, calls_about_the_current_job_are_harmless_outside_one) {
    cr_assert(!precedo_stop_requested() && !precedo_should_yield());
    cr_assert_eq(precedo_worker_index(), -1);
    cr_assert_eq(precedo_attempt(), 0);
    cr_assert_eq(precedo_fail(7, "unheard"), 7);
    cr_assert_neq(precedo_yield(), 0);
    precedo_set_progress(0.5);
    precedo_on_stop(mark_call, MARK("stopped"));
    cr_assert_eq(precedo_sleep(PRECEDO_US(1)), PRECEDO_OK);
    cr_assert_str_eq(trail_take(), "");
}

Test(arguments, an_older_program_gets_defaults_for_the_fields_that_it_lacks) {
    const precedo_executor_options options = {.workers = 3, .worker_nice = -1};
    REQUIRE_OK(
        precedo_executor_create_sized(&options, offsetof(precedo_executor_options, worker_nice), &executor));
    cr_assert_eq(precedo_executor_workers(executor), 3);
    const precedo_job job = {.run = job_mark, .arg = MARK("ran"), .period = -1};
    REQUIRE_OK(precedo_submit_job_sized(executor, &job, offsetof(precedo_job, delay), NULL));
    cr_assert_str_eq(end_scene(), "ran");
}

Test(arguments, a_newer_program_is_refused_only_if_it_sets_an_unknown_field) {
    struct {
        precedo_executor_options known;
        uint64_t unknown;
    } options = {.unknown = 1};
    struct {
        precedo_job known;
        uint64_t unknown;
    } job = {.known = {.run = job_mark, .arg = MARK("ran")}, .unknown = 1};
    cr_assert_eq(precedo_executor_create_sized(&options.known, sizeof options, &executor), PRECEDO_INVALID);
    options.unknown = 0;
    cr_assert_eq(precedo_executor_create_sized(&options.known, sizeof options, &executor), PRECEDO_OK);
    cr_assert_eq(precedo_submit_job_sized(executor, &job.known, sizeof job, NULL), PRECEDO_INVALID);
    job.unknown = 0;
    cr_assert_eq(precedo_submit_job_sized(executor, &job.known, sizeof job, NULL), PRECEDO_OK);
    cr_assert_str_eq(end_scene(), "ran");
}

Test(arguments, durations_take_fractions_and_never_overflow) {
    static const precedo_duration constant = PRECEDO_MS(1.5);
    cr_assert_eq(constant, 1500000);
    cr_assert_eq(PRECEDO_SECONDS(1e10), PRECEDO_FOREVER);
    cr_assert_lt(PRECEDO_SECONDS(-1e10), 0);

    volatile double values[] = {0.29, -0.0016, 1e300, -1e300, NAN};
    size_t next = 0;
    cr_assert_eq(PRECEDO_SECONDS(values[next++]), 290000000);
    cr_assert_eq(PRECEDO_US(values[next++]), -2);
    cr_assert_eq(PRECEDO_MS(values[next++]), PRECEDO_FOREVER);
    cr_assert_lt(PRECEDO_MS(values[next++]), 0);
    cr_assert_leq(PRECEDO_MS(values[next++]), 0);
}

Test(arguments, every_status_has_words_of_its_own) {
    for (int status = PRECEDO_OK; status <= PRECEDO_NOT_FOUND; status++)
        for (int other = -1; other < status; other++)
            cr_expect_str_neq(precedo_status_string((precedo_status)status),
                              precedo_status_string((precedo_status)other));
}
