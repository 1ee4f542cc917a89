/** @file
 * Seeing inside an executor: what it holds, what it has done, and what each worker is doing.
 *
 * All of this is always on. Any thread may ask; each call holds the queue's lock for a moment.
 */
#ifndef PRECEDO_STATS_H
#define PRECEDO_STATS_H

#include <precedo/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** An executor at one moment. A loop counts as one job, and so does each worker's share of it. */
typedef struct precedo_stats {
    uint64_t workers;        /**< Ordinary workers. */
    uint64_t urgent_workers; /**< Urgent ones. */

    uint64_t queued;  /**< Jobs that are ready and wait for a worker. */
    uint64_t delayed; /**< Jobs that wait for a time or for other jobs. */
    uint64_t running; /**< Jobs in their body, nested ones included. */
    /** The high-water mark of `queued`. Jobs that arrive while the workers are starting others can leave it
     * up to 64 short. With urgent workers it is the urgent jobs' mark plus that of the rest. */
    uint64_t most_queued;

    uint64_t submitted; /**< Jobs accepted so far. */
    uint64_t refused;   /**< Submits that the executor turned away, because it was full or shutting down. */
    uint64_t retried;   /**< Retries granted. */

    uint64_t succeeded; /**< Futures that ended `PRECEDO_OK`. */
    uint64_t failed;    /**< Those that ended `PRECEDO_FAILED`. */
    uint64_t cancelled; /**< Those that ended `PRECEDO_CANCELLED`. */
    uint64_t expired;   /**< Those that ended `PRECEDO_EXPIRED`. */
    uint64_t overran;   /**< Those that ended `PRECEDO_OVERRAN`. */
    uint64_t evicted;   /**< Those that ended `PRECEDO_FULL`. */
} precedo_stats;

/** @cond */
PRECEDO_API precedo_status precedo_executor_stats_sized(precedo_executor *executor, precedo_stats *stats,
                                                        size_t size);
/** @endcond */

/** Takes a consistent snapshot, which includes every submit that has returned and every future that is final.
 *
 * @return `PRECEDO_OK`; or, with `*stats` zeroed, `PRECEDO_INVALID` or `PRECEDO_FORKED`.
 */
static inline precedo_status precedo_executor_stats(precedo_executor *executor, precedo_stats *stats) {
    return precedo_executor_stats_sized(executor, stats, sizeof *stats);
}

/** What one worker is running. Where jobs are nested, it is the innermost. */
typedef struct precedo_activity {
    int worker_index; /**< As from precedo_worker_index(). */
    int priority;     /**< The job's priority when it started. */
    uint64_t tag;     /**< Its `tag`. */
    /** Since its body was called; 0 unless it is timed or has a `run_limit`. For a loop or a map, since this
     * worker took it up, and only if it is timed. */
    precedo_duration running_for;
    char label[64]; /**< Its `label`, cut between two UTF-8 characters if need be; or empty. */
} precedo_activity;

/** Lists the workers that are running a job, in order of index: the way to find a job that is stuck.
 *
 * @param executor Whose workers to list.
 * @param activities Room for `capacity` entries.
 * @param capacity The most to list; `workers` plus `urgent_workers` is always enough.
 * @return How many were listed.
 */
PRECEDO_API size_t precedo_executor_activities(precedo_executor *executor, precedo_activity *activities,
                                               size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
