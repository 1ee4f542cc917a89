/* What a native contender needs in order to run one workload and print its figures.
 *
 * A contender is started as `PROGRAM WORKLOAD key=value...`, in any order. Whatever goes wrong ends the
 * process: a figure from a run that misbehaved is worth nothing. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BENCH_US INT64_C(1000)
#define BENCH_MS INT64_C(1000000)
#define BENCH_SECOND INT64_C(1000000000)

typedef struct bench_workload {
    const char *name;
    void (*run)(void);
} bench_workload;

/* Runs the workload that the command line names. One that is not in the table is not offered. */
int bench_main(int argc, char **argv, const bench_workload *workloads, size_t count);

/* The command line's `key=value` as a count, or `fallback` without one. */
size_t bench_param(const char *key, size_t fallback);
bool bench_param_is(const char *key, const char *value);
/* The `workers` parameter; by default one for each usable CPU, and at least two. */
unsigned bench_workers(void);

void bench_report(const char *figure, double value);
/* Reports as "ns" the time since `start`, shared among `count` operations. */
void bench_report_each(int64_t start, size_t count);
/* Sorts the samples. */
double bench_median(int64_t *samples, size_t count);
/* Sorts the nanosecond samples and reports "p50", "p99" and "max" in microseconds. */
void bench_report_latency(int64_t *samples, size_t count);

__attribute__((noreturn)) void bench_fail(const char *expectation);
__attribute__((noreturn)) void bench_not_offered(void);

static inline void bench_require(bool holds, const char *expectation) {
    if (!holds) bench_fail(expectation);
}

/* Call on each turn of a loop that began at `start`. It cuts off a contender that has spent half a second at
 * over 10 us a turn, which only the quadratic ones do. */
void bench_keep_pace(int64_t start, size_t turns);

int64_t bench_now(void);
int64_t bench_process_cpu_time(void);
void bench_sleep_until(int64_t time);
size_t bench_resident_bytes(void);

/* A zeroed array whose pages are already resident, so that using it costs no faults and no growth. */
void *bench_array(size_t count, size_t size);
/* Call just before timing this many jobs. A virtual machine may hand free memory back to its host, and
 * touching it again then costs ten times as much, at random. This touches and frees as much as the jobs may
 * need, so that a contender pays for its own page faults and not for the host's. */
void bench_reclaim_memory(size_t jobs);
/* The next number below `bound` from a fixed sequence. For the main thread only. */
size_t bench_random(size_t bound);
/* The numbers below `count` in random order. */
int *bench_shuffled(size_t count);
/* Priorities for `count` jobs, as the `priorities` parameter asks: a number of levels drawn at random, or
 * distinct, rising, falling or colliding (100 levels that share their low 16 bits). */
int *bench_priorities(size_t count);

/* The empty job: its result is its argument. */
int bench_echo(void *arg, void **result);
/* The job for those that get cancelled. */
int bench_must_not_run(void *arg, void **result);

/* A step is a fixed amount of arithmetic that takes BENCH_STEP on an idle core, once calibrated. */
#define BENCH_STEP (10 * BENCH_US)
void bench_calibrate(void);
void bench_step(void);

#ifdef __cplusplus
}
#endif
#endif
