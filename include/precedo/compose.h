/** @file
 * Acting on a future's end, waiting for several futures, and reading a job's prerequisites.
 *
 * These calls take any future, whichever executor or promise it is from, and any thread may make them.
 */
#ifndef PRECEDO_COMPOSE_H
#define PRECEDO_COMPOSE_H

#include <precedo/job.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Has `on_done(context, future)` called exactly once, when the future is final, however it ended.
 *
 * If it is final already, this thread makes the call before returning. Otherwise the thread that ends it
 * does: a worker, the timer thread, or whoever cancels, shuts down, evicts or completes the promise.
 * Callbacks that were added in time run in the order of adding, perhaps after a get has returned. The caller
 * may release its reference at once.
 *
 * @return `PRECEDO_OK`; or, with no call made, `PRECEDO_INVALID`, `PRECEDO_NO_RESOURCES` or `PRECEDO_FORKED`.
 */
PRECEDO_API PRECEDO_MUST_USE precedo_status precedo_future_on_done(precedo_future *future,
                                                                   precedo_done_fn *on_done, void *context);

/** From inside a job: the future at `index` in its `after`, which is final. It is lent until the body
 * returns, and so is a result that it owns. NULL past the end, and outside such a job. */
PRECEDO_API precedo_future *precedo_prerequisite(size_t index);

/** Waits until all the futures are final, however they ended. Inside a job, this wait and the next two run
 * the jobs that they wait for, as precedo_future_get() does, if `timeout` is `PRECEDO_FOREVER`.
 *
 * @return `PRECEDO_OK` (also for none) or `PRECEDO_TIMEOUT`; or `PRECEDO_DEADLOCK`, `PRECEDO_NO_RESOURCES`,
 * `PRECEDO_INVALID` or `PRECEDO_FORKED` as from a get.
 */
PRECEDO_API precedo_status precedo_wait_all(precedo_future *const *futures, size_t count,
                                            precedo_duration timeout);

/** Waits until one of the futures is final, however it ended. Each call costs time in proportion to `count`:
 * to collect many futures one by one, use a completion queue.
 *
 * @param futures The futures.
 * @param count At least 1.
 * @param timeout How long to wait.
 * @param index NULL, or receives that future's index (the lowest, if several were final already), or `count`
 * if there is none.
 * @return As precedo_wait_all().
 */
PRECEDO_API precedo_status precedo_wait_any(precedo_future *const *futures, size_t count,
                                            precedo_duration timeout, size_t *index);

/** Waits until one of the futures has succeeded, then cancels the others with `interrupt`. It does not wait
 * for those that are running. Unless it returns `PRECEDO_OK`, it has cancelled nothing.
 *
 * @param futures The futures.
 * @param count At least 1.
 * @param timeout How long to wait.
 * @param index NULL, or receives the winner's index, or `count` if there is none.
 * @return As precedo_wait_all(), or `PRECEDO_FAILED` if all have ended and none succeeded.
 */
PRECEDO_API precedo_status precedo_wait_first_success(precedo_future *const *futures, size_t count,
                                                      precedo_duration timeout, size_t *index);

#ifdef __cplusplus
}
#endif

#endif
