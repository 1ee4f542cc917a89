#include "workloads.h"

#include "harness/checked.h"

#include <stdlib.h>

void schedule_and_cancel(void) {
    const size_t count = bench_param("jobs", 1000000);
    int *delays = bench_shuffled(count);
    int *order = bench_shuffled(count);
    precedo_future **futures = bench_array(count, sizeof(precedo_future *));
    precedo_executor *executor = checked_create((precedo_executor_options){.workers = bench_workers()});
    bench_reclaim_memory(count);
    const int64_t start = bench_now();
    for (size_t i = 0; i < count; i++) {
        const precedo_job job = {.run = bench_must_not_run,
                                 .delay = 3600 * BENCH_SECOND + delays[i] * BENCH_MS};
        futures[i] = checked_submit(executor, &job);
    }
    for (size_t i = 0; i < count; i++) {
        bench_require(precedo_future_cancel(futures[order[i]], false), "a delayed job to be cancelled");
        precedo_future_release(futures[order[i]]);
    }
    bench_report_each(start, count);
    checked(precedo_executor_destroy(executor));
    free(futures);
    free(order);
    free(delays);
}

static int spin(void *arg, void **result) {
    while (!precedo_stop_requested()) bench_step();
    return bench_echo(arg, result);
}

/* Turns the time that a job was due to expire into its lateness. */
static void note_expiry(void *arg) {
    int64_t *time = arg;
    *time = bench_now() - *time;
}

/* The spinners are the most urgent jobs and never end, so each of the others has to expire. */
void lateness(void) {
    const size_t count = bench_param("samples", 500);
    const int64_t gap = 2 * BENCH_MS;
    int64_t *times = bench_array(count, sizeof *times);
    precedo_future **futures = bench_array(count, sizeof(precedo_future *));
    precedo_executor *executor = checked_create((precedo_executor_options){.workers = bench_workers()});
    bench_calibrate();
    for (unsigned i = 0; i < bench_workers(); i++) checked(precedo_submit(executor, -1, spin, NULL, NULL));
    const int64_t first = bench_now() + 20 * gap;
    for (size_t i = 0; i < count; i++) {
        times[i] = first + (int64_t)i * gap + (int64_t)bench_random((size_t)gap);
        futures[i] = checked_submit(executor, &(precedo_job){.run = bench_must_not_run,
                                                             .arg = &times[i],
                                                             .drop_arg = note_expiry,
                                                             .start_within = times[i] - bench_now()});
    }
    for (size_t i = count; i-- > 0;) {
        bench_require(precedo_future_get(futures[i], NULL) == PRECEDO_EXPIRED, "each job to expire");
        precedo_future_release(futures[i]);
    }
    bench_report_latency(times, count);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    checked(precedo_executor_destroy(executor));
    free(futures);
    free(times);
}
