/* The failure report. */
#include <string.h>

#include "scene.h"

TestSuite(failures, .timeout = 60);

static precedo_failure report[PRECEDO_FAILURES_KEPT + 1];
static uint64_t omitted;

static size_t read_report(void) {
    return precedo_executor_failures(executor, report, COUNT_OF(report), &omitted);
}

Test(failures, a_job_that_nobody_holds_is_reported_in_full_and_once) {
    START(.workers = 1);
    cr_assert(read_report() == 0 && omitted == 0);
    const precedo_job job = {job_fail, (void *)42, 7, .retries = 2, .label = "north", .tag = 99};
    REQUIRE_OK(precedo_submit_job(executor, &job, NULL));
    REQUIRE_OK(call_wait_idle(executor));
    for (int reading = 0; reading < 2; reading++) cr_assert(read_report() == 1 && omitted == 0);
    cr_assert(report->number == 1 && report->tag == 99 && report->priority == 7);
    cr_assert(report->status == PRECEDO_FAILED && report->code == 42 && report->attempts == 3);
    cr_assert_str_eq(report->label, "north");
    cr_assert_str_eq(report->message, "code 42");
    end_scene();
}

Test(failures, every_bad_ending_is_there_and_no_other) {
    START(.workers = 1, .max_queued = 1, .on_full = PRECEDO_EVICT);
    run_job(job_echo, NULL);
    run_job(job_fail, NULL);
    finish(SUBMIT(executor, job_until_stopped, .run_limit = 1));
    hold_all(executor);
    finish(SUBMIT(executor, job_forbidden, .start_within = 1));
    precedo_future *const evicted = submit(executor, 5, job_forbidden, NULL);
    REQUIRE_OK(precedo_future_set_priority(evicted, 6));
    post(executor, 1, job_forbidden, NULL);
    cr_assert_eq(precedo_submit(executor, 9, job_forbidden, NULL, NULL), PRECEDO_FULL);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);

    cr_assert_eq(read_report(), 4);
    cr_assert(report[0].status == PRECEDO_FAILED && report[0].attempts == 1 && !*report[0].label &&
              !report[0].tag);
    cr_assert(report[1].status == PRECEDO_OVERRAN && report[1].attempts == 1 && !report[1].code);
    cr_assert(report[2].status == PRECEDO_EXPIRED && report[2].attempts == 0 && !*report[2].message);
    cr_assert(report[3].status == PRECEDO_FULL && report[3].priority == 6);
    precedo_future_release(evicted);
    end_scene();
}

Test(failures, the_latest_are_kept_and_the_rest_counted) {
    START(.workers = 1);
    for (intptr_t code = 1; code <= 5000; code++) post(executor, 0, job_fail, (void *)code);
    REQUIRE_OK(call_wait_idle(executor));
    cr_assert_eq(read_report(), PRECEDO_FAILURES_KEPT);
    cr_assert_eq(omitted, 5000 - PRECEDO_FAILURES_KEPT);
    for (size_t i = 0; i < PRECEDO_FAILURES_KEPT; i++)
        REQUIRE(report[i].number == omitted + i + 1 && report[i].code == (int)report[i].number);

    cr_assert_eq(precedo_executor_failures(executor, report, 2, NULL), 2);
    cr_assert(report[0].code == 4999 && report[1].code == 5000);
    cr_assert_eq(precedo_executor_failures(executor, NULL, 5, &omitted), 0);
    cr_assert_eq(omitted, 5000);
    end_scene();
}

static int fail_saying(void *text, void **result) {
    (void)result;
    return precedo_fail(1, "%s", (const char *)text);
}

Test(failures, long_texts_are_cut_between_characters) {
    static const char sheaf[] = "\xf0\x9f\x8c\xbe";
    START(.workers = 1);
    for (size_t shift = 0; shift < 4; shift++) {
        char text[400] = "aaaa";
        for (size_t at = shift; at + 4 < sizeof text; at += 4) memcpy(text + at, sheaf, sizeof sheaf);
        finish(SUBMIT(executor, fail_saying, text, .label = text));
        cr_assert_eq(read_report(), shift + 1);
        cr_assert_eq(strlen(report[shift].label), 60 + shift);
        cr_assert_eq(strlen(report[shift].message), 252 + shift);
        cr_assert_eq(memcmp(report[shift].message, text, 252), 0);
    }
    end_scene();
}

static precedo_future *watched;

static void hear_of_failure(void *context, const precedo_failure *failure) {
    REQUIRE(!precedo_future_is_done(watched) && read_report() == 1 && report->number == failure->number);
    trail_add(failure->message);
    trail_add(context);
}

Test(failures, the_callback_hears_of_each_before_its_future_is_final) {
    START(.workers = 1, .context = MARK("!"), .on_failure = hear_of_failure);
    REQUIRE_OK(run_job(job_echo, NULL));
    REQUIRE_OK(precedo_submit_job(executor, &(precedo_job){job_fail, (void *)3, .retries = 1}, &watched));
    cr_assert_eq(finish(watched), PRECEDO_FAILED);
    cr_assert_str_eq(trail_take(), "code 3!");
    end_scene();
}
