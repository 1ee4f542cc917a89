/** @file
 * Creating, pausing and ending an executor.
 *
 * Every call may be made from any thread. The library never prints, exits or installs a signal handler, and
 * its threads block asynchronous signals and start with their creator's floating-point settings.
 *
 * After `fork`, an inherited executor has no workers: calls that need them give `PRECEDO_FORKED`, and the
 * others do nothing. The child may create executors of its own.
 */
#ifndef PRECEDO_EXECUTOR_H
#define PRECEDO_EXECUTOR_H

#include <precedo/base.h>
#include <precedo/failures.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most `workers`, and the most `urgent_workers`, that one executor takes. */
#define PRECEDO_MAX_WORKERS 16384

/** What a submit does when `max_queued` jobs are waiting already. */
typedef enum precedo_on_full {
    /** Gives `PRECEDO_FULL`. Jobs below `urgent_below` are counted apart, up to `max_queued` of their own.
     * A change of priority is never refused: if it overfills one count, the other has that much less room. */
    PRECEDO_REJECT = 0,
    /** Counts as `PRECEDO_REJECT` does, but waits for room, up to the job's `submit_timeout`. The executor's
     * own jobs and callbacks never wait: they get `PRECEDO_FULL`. */
    PRECEDO_BLOCK,
    /** Takes the place of the newest of the least urgent jobs, which ends `PRECEDO_FULL` on the submitting
     * thread before submit returns. A newcomer that is no more urgent than that job gets `PRECEDO_FULL`. */
    PRECEDO_EVICT
} precedo_on_full;

/** How to set an executor up. Zero in any field selects its default. */
typedef struct precedo_executor_options {
    /** Workers that take any job. Default: the CPUs that affinity and the cgroup quota allow. */
    unsigned workers;
    /** Further workers, kept for jobs whose priority is below `urgent_below`. Such a job goes to one of these
     * if one is idle, and otherwise to whichever worker is free first. */
    unsigned urgent_workers;
    /** Priorities below this are urgent. The default, 0, makes `PRECEDO_INTERACTIVE` urgent. */
    int urgent_below;
    /** Added to the nice value of the ordinary workers, so that the kernel prefers the urgent workers and the
     * host's threads. Needs no privilege, and so may not be negative. 19 gives way the most. */
    int worker_nice;
    /** Names it in metrics and traces, cut to 63 bytes, and starts its threads' names. Default: "precedo". */
    const char *name;
    /** Bytes of stack for each thread. Default: 8 MiB. It is raised to 64 KiB, or to the system's least. */
    size_t stack_size;

    /** The most jobs that may wait for their first start, delayed ones included. Default: no bound. */
    size_t max_queued;
    /** What happens at that bound. */
    precedo_on_full on_full;
    /** The starvation guard: with N here, every Nth start on the ordinary workers goes to the job that has
     * been ready the longest, whatever its priority, and that job is not told to yield. At least 2. Default:
     * off. */
    unsigned oldest_every;

    /** Passed to the three callbacks below. */
    void *context;
    /** Runs on each worker before its first job, to set up per-worker state or pin the thread. Anything but 0
     * makes create give `PRECEDO_FAILED`. Workers start side by side, so calls overlap. */
    int (*on_worker_start)(void *context, int worker_index);
    /** Runs on each worker that started, after its last job. */
    void (*on_worker_stop)(void *context, int worker_index);
    /** Runs for each job that enters the failure report, on the thread that ends the job, just before its
     * future turns final. Calls may overlap. `failure` lasts for the call. */
    void (*on_failure)(void *context, const precedo_failure *failure);
} precedo_executor_options;

/** What a shutdown does with accepted jobs. */
typedef enum precedo_shutdown {
    /** Finishes them, waiting out finite delays, and cancels those that could wait for ever, such as periodic
     * jobs. The executor's own jobs and callbacks may still submit; others get `PRECEDO_SHUTDOWN`. */
    PRECEDO_DRAIN = 0,
    /** Cancels those that are not running, interrupts the rest, and refuses every submit. */
    PRECEDO_ABORT
} precedo_shutdown;

/** @cond */
PRECEDO_API precedo_status precedo_executor_create_sized(const precedo_executor_options *options, size_t size,
                                                         precedo_executor **out);
/** @endcond */

/** Starts an executor, and returns once all its workers are ready.
 *
 * @param options NULL for the defaults. Not used after the call.
 * @param out Receives the executor, or NULL on failure.
 * @return `PRECEDO_OK`, `PRECEDO_INVALID`, `PRECEDO_NO_RESOURCES`, or `PRECEDO_FAILED` if `on_worker_start`
 * failed. A failure leaves no thread behind.
 */
static inline precedo_status precedo_executor_create(const precedo_executor_options *options,
                                                     precedo_executor **out) {
    return precedo_executor_create_sized(options, sizeof *options, out);
}

/** How many ordinary workers the executor has. They have the indexes from 0 up, and urgent ones follow. */
PRECEDO_API unsigned precedo_executor_workers(const precedo_executor *executor);

/** Starts no more jobs until precedo_executor_resume(). Running jobs carry on, as does the work that they
 * wait for; submits are taken and time limits tick. Pauses do not nest, and do nothing after a shutdown. */
PRECEDO_API void precedo_executor_pause(precedo_executor *executor);

/** Ends a pause. */
PRECEDO_API void precedo_executor_resume(precedo_executor *executor);

/** Begins the end, without waiting for any job. Ends a pause, and wakes blocked submits.
 *
 * It may be repeated, and an abort may follow a drain. The callbacks of the jobs that it cancels, and the
 * stop callbacks of those that it interrupts, run on this thread.
 */
PRECEDO_API void precedo_executor_shutdown(precedo_executor *executor, precedo_shutdown mode);

/** Waits until every accepted job is final and its callbacks have returned.
 *
 * From a callback of a promise or of another executor, this and precedo_executor_destroy() first make those
 * calls for this executor's jobs that the calling thread was due to make next.
 *
 * @return `PRECEDO_OK`, `PRECEDO_TIMEOUT`, `PRECEDO_INVALID`, `PRECEDO_FORKED`, or `PRECEDO_DEADLOCK` from
 * one of this executor's jobs or callbacks.
 */
PRECEDO_API precedo_status precedo_executor_wait_idle(precedo_executor *executor, precedo_duration timeout);

/** Drains the executor, joins its threads and frees it. Call precedo_executor_shutdown() first to abort.
 *
 * Calls that are blocked in the executor return first. Once this has begun, only the executor's own jobs and
 * callbacks may begin another call on it. Its futures stay valid, and calls on them may race with this one.
 *
 * @return `PRECEDO_OK` (also for NULL), `PRECEDO_FORKED`, or `PRECEDO_DEADLOCK` from one of this executor's
 * jobs or callbacks. The last two change nothing.
 */
PRECEDO_API precedo_status precedo_executor_destroy(precedo_executor *executor);

#ifdef __cplusplus
}
#endif

#endif
