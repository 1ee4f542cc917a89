/* What Precedo's optional features cost, each against a baseline from the same process. */
#include "empty.h"

#include "harness/checked.h"

#include <stdlib.h>

enum {
    TURNS = 7,
    CALLS = 2000000,
};

/* Inlined, so that each call is the direct one that a user's loop would make. */
__attribute__((always_inline)) static inline int64_t time_calls(bool (*check)(void)) {
    const int64_t start = bench_now();
    for (int i = 0; i < CALLS; i++) bench_require(!check(), "the check to be false");
    return bench_now() - start;
}

static int compare_checks(void *arg, void **result) {
    int64_t empty[TURNS];
    int64_t yield[TURNS];
    int64_t stop[TURNS];
    for (size_t i = 0; i < TURNS; i++) {
        empty[i] = time_calls(bench_empty_call);
        yield[i] = time_calls(precedo_should_yield);
        stop[i] = time_calls(precedo_stop_requested);
    }
    bench_report("should-yield", bench_median(yield, TURNS) / bench_median(empty, TURNS));
    bench_report("stop-requested", bench_median(stop, TURNS) / bench_median(empty, TURNS));
    return bench_echo(arg, result);
}

/* From inside a job, with another of the same priority waiting behind it. */
static void checks(void) {
    precedo_executor *executor = checked_create((precedo_executor_options){.workers = 1});
    precedo_future *first = checked_submit(executor, &(precedo_job){.run = compare_checks});
    precedo_future *second = checked_submit(executor, &(precedo_job){.run = bench_echo});
    checked_finish(first);
    checked_finish(second);
    checked(precedo_executor_destroy(executor));
}

enum {
    BURST = 1000,
    BURSTS = 300,
};

static int64_t time_bursts(bool timed, const int *priorities) {
    precedo_future *futures[BURST];
    precedo_executor *executor = checked_create((precedo_executor_options){.workers = bench_workers()});
    if (timed) checked(precedo_executor_start_timing(executor, NULL));
    const int64_t start = bench_now();
    for (const int *burst = priorities; burst < priorities + (size_t)BURSTS * BURST; burst += BURST) {
        for (size_t i = 0; i < BURST; i++)
            checked(precedo_submit(executor, burst[i], bench_echo, &futures[i], &futures[i]));
        for (size_t i = 0; i < BURST; i++)
            bench_require(checked_finish(futures[i]) == &futures[i], "each job's own result");
    }
    const int64_t spent = bench_now() - start;
    checked(precedo_executor_destroy(executor));
    return spent;
}

/* Bursts of empty jobs with timing on, less the same with it off, turn about. */
static void timing(void) {
    const size_t jobs = (size_t)BURSTS * BURST;
    int *priorities = bench_priorities(jobs);
    int64_t extra[TURNS];
    for (size_t i = 0; i < TURNS; i++) {
        const int64_t without = time_bursts(false, priorities);
        extra[i] = time_bursts(true, priorities) - without;
    }
    bench_report("ns", bench_median(extra, TURNS) / (double)jobs);
    free(priorities);
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {{"checks", checks}, {"timing", timing}};
    return bench_main(argc, argv, workloads, sizeof workloads / sizeof *workloads);
}
