/* The guard that gives the longest-waiting jobs a share of the starts. */

#include "scene.h"

TestSuite(starvation, .timeout = 60);

static const char *run_two_old_and_six_urgent(unsigned oldest_every) {
    START(.workers = 1, .oldest_every = oldest_every);
    precedo_executor_pause(executor);
    post_mark(20, "A");
    post_mark(10, "B");
    for (int i = 0; i < 6; i++) post_mark(PRECEDO_INTERACTIVE, "u");
    return end_scene();
}

Test(starvation, is_unchecked_by_default) {
    cr_assert_str_eq(run_two_old_and_six_urgent(0), "uuuuuuBA");
}

Test(starvation, every_nth_start_goes_to_the_oldest) {
    cr_assert_str_eq(run_two_old_and_six_urgent(2), "uAuBuuuu");
    cr_assert_str_eq(run_two_old_and_six_urgent(3), "uuAuuBuu");
}

static struct counter batch_runs;

static int report_batch_runs(void *arg, void **result) {
    (void)arg;
    *result = (void *)(uintptr_t)counter_read(&batch_runs);
    return 0;
}

Test(starvation, a_new_urgent_job_does_not_queue_behind_5000_old_ones) {
    START_HELD(.workers = 1, .oldest_every = 2);
    for (int i = 0; i < 5000; i++) post(executor, PRECEDO_BATCH, job_count, &batch_runs);
    precedo_future *const urgent = submit(executor, PRECEDO_INTERACTIVE, report_batch_runs, NULL);
    end_scene();
    cr_assert_leq((uintptr_t)precedo_future_take(urgent), 1);
    precedo_future_release(urgent);
}

static int stream_until_batch_has_run(void *arg, void **result) {
    if (counter_read(&batch_runs) < 50) post(executor, PRECEDO_INTERACTIVE, stream_until_batch_has_run, NULL);
    return job_echo(arg, result);
}

Test(starvation, an_endless_urgent_stream_that_overflows_its_workers_starves_nobody) {
    START(.workers = 1, .urgent_workers = 1, .oldest_every = 10);
    precedo_executor_pause(executor);
    for (int i = 0; i < 8; i++) post(executor, PRECEDO_INTERACTIVE, stream_until_batch_has_run, NULL);
    for (int i = 0; i < 50; i++) post(executor, PRECEDO_BATCH, job_count, &batch_runs);
    end_scene();
    cr_assert_eq(counter_read(&batch_runs), 50);
}

static int mark_whether_told_to_yield(void *arg, void **result) {
    (void)arg;
    return job_mark(precedo_should_yield() ? MARK("told") : MARK("A"), result);
}

Test(starvation, the_oldest_keeps_its_age_through_a_new_priority_and_is_not_told_to_yield) {
    START(.workers = 1, .oldest_every = 2);
    precedo_executor_pause(executor);
    precedo_future *const cancelled = submit(executor, 10, job_forbidden, NULL);
    precedo_future *const oldest = submit(executor, 10, mark_whether_told_to_yield, NULL);
    for (int i = 0; i < 3; i++) post_mark(-1, "u");
    cr_assert(precedo_future_cancel(cancelled, false));
    REQUIRE_OK(precedo_future_set_priority(oldest, 20));
    cr_assert_str_eq(end_scene(), "uAuu");
    precedo_future_release(cancelled);
    precedo_future_release(oldest);
}

Test(starvation, also_when_it_is_demoted_from_the_urgent_workers) {
    START(.workers = 1, .urgent_workers = 1, .oldest_every = 2);
    precedo_executor_pause(executor);
    precedo_future *const oldest = submit(executor, -1, job_mark, MARK("A"));
    for (int i = 0; i < 4; i++) post_mark(0, "n");
    REQUIRE_OK(precedo_future_set_priority(oldest, 20));
    cr_assert_str_eq(end_scene(), "nAnnn");
    precedo_future_release(oldest);
}
