/** @file
 * Calls about the job that this thread is running.
 *
 * They take no handle, so code deep inside a model can use them, and they are harmless outside a job.
 */
#ifndef PRECEDO_CURRENT_H
#define PRECEDO_CURRENT_H

#include <precedo/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Whether an interrupt, an abort or `run_limit` has asked this job to return. Cheap enough
 * for inner loops. */
PRECEDO_API bool precedo_stop_requested(void);

/** Sleeps for `duration`, whatever signals arrive.
 *
 * @return `PRECEDO_OK`, or `PRECEDO_CANCELLED` as soon as a stop is requested.
 */
PRECEDO_API precedo_status precedo_sleep(precedo_duration duration);

/** Has `on_stop(context)` called when a stop is requested, to break a blocking read or kill a child process.
 *
 * It is called at most once: on the thread that requests the stop (the timer thread, or the caller of cancel
 * or shutdown), or at once on this thread if the request came already. Each call replaces the callback before
 * it, and waits if that one is being called. Pass NULL before `context` goes away; otherwise the callback
 * stays until the body has returned.
 */
PRECEDO_API void precedo_on_stop(void (*on_stop)(void *context), void *context);

/** Fails with a message, as in `return precedo_fail(ENOENT, "no weather for %s", name);`.
 *
 * If there is no memory for the message, the job fails with an empty one.
 *
 * @return `code`, or -1 if that is 0.
 */
PRECEDO_API PRECEDO_MUST_USE int precedo_fail(int code, const char *format, ...) PRECEDO_PRINTF(2, 3);

/** Whether more urgent work is waiting that no other worker is about to take.
 *
 * Each waiting job makes this true for one running job only, so a job that is told true should yield soon.
 * A nested job is never told to. Cheap enough for inner loops.
 */
PRECEDO_API bool precedo_should_yield(void);

/** Gives the worker up, as in `return precedo_yield();`.
 *
 * The job goes back to the queue ahead of its equals, and `run` is called again later with the same `arg`, on
 * any worker. Keep what it needs to carry on in `arg`: its result is dropped.
 */
PRECEDO_API PRECEDO_MUST_USE int precedo_yield(void);

/** Publishes how far the job has come, from 0 to 1, to the nearest millionth. A retry starts again from 0. */
PRECEDO_API void precedo_set_progress(double fraction);

/** Which attempt this is: 1, and one more for each retry. 0 outside a job. */
PRECEDO_API unsigned precedo_attempt(void);

/** This worker's index in its executor, from 0, with the urgent workers last. -1 on any other thread.
 *
 * It is below `workers` plus `urgent_workers`. Jobs that run nested in this job's waits have the same index.
 */
PRECEDO_API int precedo_worker_index(void);

#ifdef __cplusplus
}
#endif

#endif
