#include <criterion/criterion.h>
#include <string.h>

#include "support/support.h"

TestSuite(stats, .timeout = 60);

static precedo_stats stats_of(precedo_executor *executor) {
    precedo_stats stats;
    REQUIRE_OK(precedo_executor_stats(executor, &stats));
    return stats;
}

Test(stats, show_where_the_jobs_are) {
    precedo_executor *executor = EXECUTOR(.workers = 2, .urgent_workers = 1);
    struct gate gate = {0};
    hold_workers(executor, &gate, 2);
    for (int i = 0; i < 100; i++) post(executor, PRECEDO_BATCH, job_echo, NULL);
    precedo_future *later = SUBMIT(executor, .run = job_forbidden, .delay = PRECEDO_SECONDS(3600));

    precedo_stats stats = stats_of(executor);
    cr_assert(stats.workers == 2 && stats.urgent_workers == 1);
    cr_assert(stats.queued == 100 && stats.delayed == 1 && stats.running == 2 && stats.submitted == 103);

    cr_assert(precedo_future_cancel(later, false));
    gate_open(&gate);
    REQUIRE_OK(precedo_executor_wait_idle(executor, PRECEDO_FOREVER));
    stats = stats_of(executor);
    cr_assert(stats.queued == 0 && stats.delayed == 0 && stats.running == 0);
    cr_assert(stats.succeeded == 102 && stats.cancelled == 1 && stats.most_queued == 100);
    precedo_future_release(later);
    end_executor(executor);
}

Test(stats, count_each_kind_of_ending) {
    precedo_executor *executor = EXECUTOR(.workers = 1, .max_queued = 1, .on_full = PRECEDO_EVICT);
    finish(SUBMIT(executor, .run = job_fail, .arg = (void *)1, .retries = 2));
    finish(SUBMIT(executor, .run = job_until_stopped, .run_limit = 1));
    precedo_executor_pause(executor);
    finish(SUBMIT(executor, .run = job_forbidden, .start_within = 1));
    post(executor, 2, job_forbidden, NULL);
    precedo_future *kept = submit(executor, 1, job_echo, NULL);
    cr_assert_eq(precedo_submit(executor, 3, job_forbidden, NULL, NULL), PRECEDO_FULL);
    precedo_executor_resume(executor);
    finish(kept);

    const precedo_stats stats = stats_of(executor);
    cr_assert(stats.submitted == 5 && stats.refused == 1 && stats.retried == 2 && stats.cancelled == 0);
    cr_assert(stats.failed == 1 && stats.overran == 1 && stats.expired == 1 && stats.evicted == 1 &&
              stats.succeeded == 1);
    end_executor(executor);
}

Test(stats, never_lag_behind_a_get) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    for (uint64_t done = 1; done <= 2000; done++) {
        finish(submit(executor, 0, job_echo, NULL));
        const precedo_stats stats = stats_of(executor);
        REQUIRE(stats.succeeded == done && stats.running == 0);
    }
    end_executor(executor);

    executor = EXECUTOR(.workers = 1);
    cr_assert_eq(stats_of(executor).submitted, 0, "an executor starts from zero, even in reused memory");
    end_executor(executor);
}

Test(stats, fill_only_the_struct_that_the_program_knows) {
    precedo_executor *executor = EXECUTOR(.workers = 3);
    precedo_stats stats = {.queued = 77};
    REQUIRE_OK(precedo_executor_stats_sized(executor, &stats, offsetof(precedo_stats, queued)));
    cr_assert(stats.workers == 3 && stats.queued == 77);
    cr_assert_eq(precedo_executor_stats(NULL, &stats), PRECEDO_INVALID);
    cr_assert_eq(stats.workers, 0);
    cr_assert_eq(precedo_executor_stats(executor, NULL), PRECEDO_INVALID);
    end_executor(executor);
}

Test(stats, name_the_job_that_is_stuck) {
    precedo_executor *executor = EXECUTOR(.workers = 1, .urgent_workers = 1);
    REQUIRE_OK(precedo_executor_start_timing(executor, NULL));
    precedo_activity activities[2];
    cr_assert_eq(precedo_executor_activities(executor, activities, 2), 0);

    struct gate gate = {0};
    const precedo_duration before = time_now();
    precedo_future *stuck =
        SUBMIT(executor, .run = job_at_gate, .arg = &gate, .priority = -3, .label = "field 9", .tag = 9);
    gate_await_arrivals(&gate, 1);
    cr_assert_eq(precedo_executor_activities(executor, activities, 2), 1);
    cr_assert(activities[0].worker_index == 1 && activities[0].priority == -3 && activities[0].tag == 9);
    cr_assert_str_eq(activities[0].label, "field 9");
    cr_assert(activities[0].running_for > 0 && activities[0].running_for <= time_now() - before);
    cr_assert_eq(precedo_executor_activities(executor, activities, 0), 0);

    gate_open(&gate);
    finish(stuck);
    end_executor(executor);
}
