/** @file
 * Timing jobs, and exporting what is known as Prometheus metrics or a trace. Any thread may make these calls.
 *
 * What is timed is each call of a job's body: a job that yields, retries or recurs is counted each time. Its
 * wait runs from becoming ready to that call, so it leaves out delays, back-offs and prerequisites.
 */
#ifndef PRECEDO_TIMING_H
#define PRECEDO_TIMING_H

#include <precedo/base.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most bands that priorities can be timed in. */
#define PRECEDO_MAX_BANDS 16

/** What to record. Zero in any field selects its default. */
typedef struct precedo_timing_options {
    /** The priorities at which each band but the first begins, in rising order. They are copied. Default:
     * `PRECEDO_NORMAL` and `PRECEDO_BATCH`, which makes three bands. */
    const int *band_starts;
    /** How many of those there are; less than PRECEDO_MAX_BANDS. */
    size_t band_start_count;
    /** How many of its latest calls each worker keeps for precedo_executor_write_trace(), at 192 bytes each.
     * Default: none. */
    size_t trace_length;

    /** Passed to the two hooks, which are for a tracer of your own. */
    void *context;
    /** Runs on the worker just before each call of a job's body. `future` is lent for the call. */
    void (*before_job)(void *context, const precedo_future *future);
    /** Runs on the same worker just after it. `status` is how that call went, which a cancel may yet
     * overrule. `again` means that the job is going to resume, retry or recur. */
    void (*after_job)(void *context, const precedo_future *future, precedo_status status, bool again);
} precedo_timing_options;

/** @cond */
PRECEDO_API precedo_status precedo_executor_start_timing_sized(precedo_executor *executor,
                                                               const precedo_timing_options *options,
                                                               size_t size);
/** @endcond */

/** Times the jobs that are submitted from now on, for the rest of the executor's life.
 *
 * It costs three clock reads and 64 bytes a job, and 6 KiB for each worker and band.
 *
 * @param executor Whose jobs to time.
 * @param options NULL for the defaults. Not used after the call.
 * @return `PRECEDO_OK`, `PRECEDO_TOO_LATE` if timing is on already, `PRECEDO_INVALID`, `PRECEDO_NO_RESOURCES`
 * or `PRECEDO_FORKED`.
 */
static inline precedo_status precedo_executor_start_timing(precedo_executor *executor,
                                                           const precedo_timing_options *options) {
    return precedo_executor_start_timing_sized(executor, options, sizeof *options);
}

/** A histogram in brief. Percentiles are within 7% of the true ones; the rest is exact. */
typedef struct precedo_times {
    uint64_t count;        /**< How many times were recorded. If none, the other fields are 0. */
    precedo_duration mean; /**< Their mean. */
    precedo_duration p50;  /**< Their median. */
    precedo_duration p90;  /**< Their 90th percentile. */
    precedo_duration p99;  /**< Their 99th. */
    precedo_duration p999; /**< Their 99.9th. */
    precedo_duration max;  /**< The longest. */
} precedo_times;

/** Sums up the band that `priority` is in, since timing began.
 *
 * @param executor An executor with timing on.
 * @param priority Any priority in the band.
 * @param waits NULL, or receives the waits for a worker.
 * @param runs NULL, or receives the times in the body.
 * @return `PRECEDO_OK`; or, with both zeroed, `PRECEDO_FORKED`, or `PRECEDO_INVALID`, also if timing is off.
 */
PRECEDO_API precedo_status precedo_executor_times(precedo_executor *executor, int priority,
                                                  precedo_times *waits, precedo_times *runs);

/** How long a timed job waited for workers before the calls of its body that have returned; otherwise 0. */
PRECEDO_API precedo_duration precedo_future_wait_time(const precedo_future *future);

/** How long those calls took, for a job that is timed or has a `run_limit`; otherwise 0.
 *
 * A timed loop or map has both times once it has ended: its wait for the first worker, and the time that
 * all its workers spent on it. */
PRECEDO_API precedo_duration precedo_future_run_time(const precedo_future *future);

/** Writes the statistics, the workers' activity and any histograms in Prometheus's text format.
 *
 * No lock is held while writing. To get a string, use `open_memstream`.
 *
 * @param executors Each is labelled with its `name`, and the names must differ.
 * @param count How many there are.
 * @param out Where to write. It is flushed.
 * @return `PRECEDO_OK`, `PRECEDO_FAILED` if writing failed, `PRECEDO_INVALID`, `PRECEDO_NO_RESOURCES` or
 * `PRECEDO_FORKED`.
 */
PRECEDO_API precedo_status precedo_write_metrics(precedo_executor *const *executors, size_t count, FILE *out);

/** Writes the calls that the workers have kept as Chrome's trace-event JSON, with a track for each worker,
 * for Perfetto or `chrome://tracing`. Times count from the start of timing.
 *
 * @return As precedo_write_metrics(); `PRECEDO_INVALID` also if no `trace_length` was set.
 */
PRECEDO_API precedo_status precedo_executor_write_trace(precedo_executor *executor, FILE *out);

#ifdef __cplusplus
}
#endif

#endif
