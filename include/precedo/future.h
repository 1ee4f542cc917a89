/** @file
 * Waiting for a job, steering it, and reading how it ended.
 *
 * Any number of threads may use one future at once, for as long as each has a reference, even after its
 * executor is gone. Only the calls that say so wait for the job. Given NULL, a call returns
 * `PRECEDO_INVALID`, false, zero or an empty string.
 */
#ifndef PRECEDO_FUTURE_H
#define PRECEDO_FUTURE_H

#include <precedo/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Waits until the job has ended. It may be repeated, and frees nothing. Signals and stop requests do not
 * end the wait.
 *
 * When a job waits for work in its own executor, its worker runs that work and its prerequisites meanwhile,
 * and nothing else, so that jobs can wait for jobs even on one worker. Such a nested job has its own stop
 * request and run limit but **shares the worker index**: per-worker scratch does not survive the wait.
 *
 * @param future The job to wait for.
 * @param result NULL, or receives what the job left in `*result` if the status is final, and NULL otherwise.
 * @return A final status; or `PRECEDO_DEADLOCK` if the job cannot end until the caller returns, directly or
 * round a cycle; `PRECEDO_NO_RESOURCES` if there is too little stack or memory left to nest;
 * `PRECEDO_INVALID`; `PRECEDO_FORKED`.
 */
PRECEDO_API precedo_status precedo_future_get(precedo_future *future, void **result);

/** As precedo_future_get(), but gives `PRECEDO_TIMEOUT` if the job is not final after `timeout`. A timed wait
 * runs no other job. `PRECEDO_FOREVER` makes it untimed. */
PRECEDO_API precedo_status precedo_future_get_for(precedo_future *future, precedo_duration timeout,
                                                  void **result);

/** Calls the job off.
 *
 * A job that is not running (queued, delayed, yielded or backing off) is final before this returns, and its
 * `drop_arg` and callbacks run on this thread. A running job is cancelled only with `interrupt`: it gets a
 * stop request, and turns final once its body has returned. That holds for a periodic job too: without
 * `interrupt`, one that is in the middle of a run goes on recurring.
 *
 * @return True if this call cancelled it: it will end `PRECEDO_CANCELLED`, whatever its body returns. False
 * if nothing changed, as when it is over or was cancelled before.
 */
PRECEDO_API bool precedo_future_cancel(precedo_future *future, bool interrupt);

/** Cancels with `interrupt`, then waits as precedo_future_get() does. A job that finished first keeps its
 * status and its result. */
PRECEDO_API precedo_status precedo_future_cancel_and_wait(precedo_future *future, void **result);

/** Makes a final future's result the caller's, so that `drop_result` will not get it. Only the first such
 * call returns the result; later ones, and any before the future is final, return NULL. */
PRECEDO_API void *precedo_future_take(precedo_future *future);

/** Whether the future is final. From then on its result, error and message never change. */
PRECEDO_API bool precedo_future_is_done(const precedo_future *future);

/** Whether the future is final, and `PRECEDO_CANCELLED`. */
PRECEDO_API bool precedo_future_is_cancelled(const precedo_future *future);

/** Whether a worker is running the job at this moment. */
PRECEDO_API bool precedo_future_is_running(const precedo_future *future);

/** The job's priority now: its own, or a more urgent one on loan from a job that starts after it. */
PRECEDO_API int precedo_future_priority(const precedo_future *future);

/** Gives a job that is not running a new priority, and puts it behind the jobs that have that one already.
 *
 * @return `PRECEDO_OK`, `PRECEDO_TOO_LATE` if it is running or over, `PRECEDO_INVALID` or `PRECEDO_FORKED`.
 */
PRECEDO_API precedo_status precedo_future_set_priority(precedo_future *future, int priority);

/** Counts the queued jobs that are ahead of this one. For a job that is not ready yet, those are the ones
 * that would be ahead if it became ready now. A loop counts once for each worker that it waits for.
 *
 * It holds the queue's lock for a time in proportion to the answer: a step for every 256 jobs that share a
 * priority, but up to one for each job when all differ.
 *
 * @return `PRECEDO_OK`; or, with `*ahead` 0, `PRECEDO_TOO_LATE` if the job is running or over,
 * `PRECEDO_INVALID` or `PRECEDO_FORKED`.
 */
PRECEDO_API precedo_status precedo_future_position(const precedo_future *future, size_t *ahead);

/** What the job last gave to precedo_set_progress(), from 0 to 1. It is 1 once the job has succeeded. */
PRECEDO_API double precedo_future_progress(const precedo_future *future);

/** How many attempts have begun: 0 before the job starts, then 1, and one more for each retry. */
PRECEDO_API unsigned precedo_future_attempts(const precedo_future *future);

/** The code of a job that ended `PRECEDO_FAILED`, and otherwise 0. */
PRECEDO_API int precedo_future_error(const precedo_future *future);

/** What a job that ended `PRECEDO_FAILED` said to precedo_fail(), and otherwise an empty string. It lasts as
 * long as the future. */
PRECEDO_API const char *precedo_future_message(const precedo_future *future);

/** The job's `label`, or an empty string. It lasts as long as the future. */
PRECEDO_API const char *precedo_future_label(const precedo_future *future);

/** The job's `tag`. */
PRECEDO_API uint64_t precedo_future_tag(const precedo_future *future);

/** Adds a reference. A future can have 2^31 of them. */
PRECEDO_API void precedo_future_retain(precedo_future *future);

/** Gives a reference up. It neither waits for the job nor cancels it. The last one runs `drop_result`. */
PRECEDO_API void precedo_future_release(precedo_future *future);

#ifdef __cplusplus
}
#endif

#endif
