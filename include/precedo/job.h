/** @file
 * Describing and submitting jobs.
 *
 * A free worker starts the job with the lowest priority value, and the oldest among equals. Every accepted
 * job ends exactly once. A refused job is left untouched: none of its callbacks runs, and `*out` is NULL.
 *
 * A job or a callback must end by returning: not by `longjmp`, an exception or `pthread_exit`. The child of a
 * `fork` in one must `exec` or `_exit`. A process that a job starts inherits the worker's nice value and its
 * signal mask, which blocks nearly everything; `posix_spawnattr_setsigmask` resets the mask.
 */
#ifndef PRECEDO_JOB_H
#define PRECEDO_JOB_H

#include <precedo/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Three common priorities. Any `int` is one, and the lowest runs first. */
enum {
    PRECEDO_INTERACTIVE = -10, /**< A person is waiting. */
    PRECEDO_NORMAL = 0,        /**< The default. */
    PRECEDO_BATCH = 10         /**< Whenever there is nothing better to do. */
};

/** A job's body. It runs on a worker, and may store its result in `*result`, which starts as NULL.
 *
 * @return 0 for success. Any other value fails the job with that code; precedo_fail() adds a message.
 */
typedef int precedo_fn(void *arg, void **result);

/** Hears that `future` is final. The future is lent for the call: retain it to keep it. No lock is held, so
 * it may call the library, and may release the reference that the submitter got. */
typedef void precedo_done_fn(void *context, precedo_future *future);

/** A queue of finished futures for an event loop; see completions.h. */
typedef struct precedo_completions precedo_completions;

/** Jobs that are steered and counted together; see group.h. */
typedef struct precedo_group precedo_group;

/** The most futures that one job can start after. */
#define PRECEDO_MAX_PREREQUISITES INT32_MAX

/** What a job needs of the futures that it starts after. */
typedef enum precedo_after_rule {
    /** That all succeed. As soon as one does not, the job ends unrun, with that one's status, code and
     * message, on the thread that ended that one. */
    PRECEDO_AFTER_SUCCESS = 0,
    /** Only that all have ended, however they did. */
    PRECEDO_AFTER_ANY_ENDING
} precedo_after_rule;

/** How the runs of a periodic job are spaced. */
typedef enum precedo_spacing {
    PRECEDO_FIXED_RATE = 0, /**< On a steady beat. Beats that pass while a run waits or works are skipped. */
    PRECEDO_FIXED_GAP       /**< One `period` from the end of a run to the next. */
} precedo_spacing;

/** A job in full. Only `run` is needed: zero in any other field selects its default. */
typedef struct precedo_job {
    precedo_fn *run; /**< The body. */
    void *arg;       /**< Passed to `run`. Once the future is final, nothing uses it any more. */
    int priority;    /**< The lowest runs first. */

    /** How many more attempts may follow a failed one. Each gets `arg` as the one before left it. */
    unsigned retries;
    /** The wait before the first retry, which holds no worker. It doubles for each later one. */
    precedo_duration retry_delay;
    /** Where that doubling stops. Default: nowhere. */
    precedo_duration retry_max_delay;
    /** From 0 to 1: each wait is cut by a random share of up to this much, to spread retries out. */
    double retry_jitter;
    /** Decides, on the worker, whether an attempt that ended `PRECEDO_FAILED` or `PRECEDO_OVERRAN` may use a
     * retry. Default: failures do and overruns do not. */
    bool (*retry_if)(void *arg, precedo_status status, int code);

    /** Called once with `arg`, whether or not the job ran, before the future turns final. It runs on the
     * thread that ends the job: a worker, the timer thread, or the caller of cancel, shutdown or an evicting
     * submit. */
    void (*drop_arg)(void *arg);
    /** Makes the future own a non-NULL result: the last release passes it here, unless precedo_future_take()
     * came first. A result that a retry, a yield or a period leaves behind goes here too, on the worker. */
    void (*drop_result)(void *result);

    /** Names the job in failure reports, statistics and traces. It is copied. */
    const char *label;
    /** Any value of yours, such as a record's id or a pointer, handed back by the future and the report. */
    uint64_t tag;

    /** The job is not ready until this long after its submission. */
    precedo_duration delay;
    /** The job ends `PRECEDO_EXPIRED`, unrun, if it has been ready this long without starting. Default: no
     * limit. A negative limit is already spent. */
    precedo_duration start_within;
    /** The time that each attempt may spend in `run`, asleep or not. Then a stop is requested, and the
     * attempt ends `PRECEDO_OVERRAN` when `run` returns. Default: no limit. A negative limit is already
     * spent. */
    precedo_duration run_limit;
    /** Under `PRECEDO_BLOCK`, how long submit waits for room before it gives `PRECEDO_FULL`. Default: for
     * ever. Negative: not at all. */
    precedo_duration submit_timeout;

    /** Makes the job periodic: after each successful run it waits and runs again, never overlapping itself,
     * with its retries renewed. It ends when a run fails for good, on shutdown, or on a cancel, which needs
     * `interrupt` during a run. */
    precedo_duration period;
    /** How `period` is measured. */
    precedo_spacing spacing;

    /** For work that is submitted again: the attempts made so far, from which the numbering and the doubling
     * of `retry_delay` carry on. Not for periodic jobs. */
    unsigned earlier_attempts;

    /** The job is not ready, and holds no worker, until these futures have ended. They may be from any
     * executor, or promises. The array is copied, and the futures are retained until the job ends: see
     * precedo_prerequisite().
     *
     * Meanwhile the job lends its priority, memory allowing, to those that are less urgent, and they to their
     * own prerequisites. A loan follows the job's priority and ends with it. Cancelling the job does not
     * cancel them. A drain cancels the job if it waits, however indirectly, for a promise or a periodic job.
     */
    precedo_future *const *after;
    size_t after_count;            /**< How many futures `after` has. */
    precedo_after_rule after_rule; /**< Whether they have to succeed. */

    /** The job is a member until it ends. The group must be this executor's. */
    precedo_group *group;
    /** Called once when the future is final, on the thread that ends the
     * job; see precedo_future_on_done(). */
    precedo_done_fn *on_done;
    /** Receives the future when it is final, with a reference of its own. */
    precedo_completions *completions;
    /** Passed to `on_done`, and handed back by `completions`. */
    void *context;
} precedo_job;

/** Queues `run(arg)`. Any thread may call it. It blocks only on a full queue under `PRECEDO_BLOCK`.
 *
 * @param executor Where to run it.
 * @param priority The lowest runs first.
 * @param run The body.
 * @param arg Passed to `run`; it must last until the job ends.
 * @param out NULL, or receives a future to release. It is set before the job can start.
 * @return `PRECEDO_OK`, `PRECEDO_FULL`, `PRECEDO_SHUTDOWN`, `PRECEDO_INVALID`, `PRECEDO_NO_RESOURCES` or
 * `PRECEDO_FORKED`.
 */
PRECEDO_API PRECEDO_MUST_USE precedo_status precedo_submit(precedo_executor *executor, int priority,
                                                           precedo_fn *run, void *arg, precedo_future **out);

/** @cond */
PRECEDO_API precedo_status precedo_submit_job_sized(precedo_executor *executor, const precedo_job *job,
                                                    size_t size, precedo_future **out);
/** @endcond */

/** As precedo_submit(), for a job described in full. `job` itself is not used after the call. */
PRECEDO_MUST_USE static inline precedo_status
precedo_submit_job(precedo_executor *executor, const precedo_job *job, precedo_future **out) {
    return precedo_submit_job_sized(executor, job, sizeof *job, out);
}

#ifdef __cplusplus
}
#endif

#endif
