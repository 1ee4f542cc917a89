/* Looking into an executor while its jobs move. */
#include "probe.h"

SCENARIO(observe, stats_against_a_jobs_life, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .job.label = "seen"};
    machine_explore(true);
    probe_submit(&job);
    const bool was_done = precedo_future_is_done(job.future);
    precedo_future_release(job.future);
    precedo_stats stats;
    CHECK_OK(precedo_executor_stats(job.executor, &stats));
    CHECK(stats.submitted == 1 && stats.queued + stats.running + stats.succeeded == 1);
    CHECK(EITHER(stats.succeeded) || !was_done);
    precedo_activity activity;
    if (EITHER(precedo_executor_activities(job.executor, &activity, 1))) CHECK(activity.label[0] == 's');
    executor_end(job.executor);
}

static void read_context(void *context, const precedo_future *job) {
    (void)job;
    CHECK(data_read(context));
}

/* Timing begins while one thread is submitting and a worker is starting the job. */
SCENARIO(observe, timing_starts_against_a_submit, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .job.tag = 1};
    int context = 0;
    machine_explore(true);
    const thread_handle other = spawn(thread_submit_and_finish, &job);
    data_write(&context, 1);
    const precedo_timing_options options = {
        .trace_length = 1, .context = &context, .before_job = read_context};
    CHECK_OK(precedo_executor_start_timing(job.executor, &options));
    thread_join(other);
    executor_end(job.executor);
}

static void *thread_read_times(void *executor) {
    precedo_times waits;
    EITHER(precedo_executor_times(executor, PRECEDO_NORMAL, &waits, NULL) == PRECEDO_OK);
    return NULL;
}

/* The reader takes no lock. */
SCENARIO(observe, timing_starts_against_a_reader, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    machine_explore(true);
    const thread_handle other = spawn(thread_read_times, executor);
    CHECK_OK(precedo_executor_start_timing(executor, NULL));
    machine_explore(false);
    thread_join(other);
    executor_end(executor);
}
