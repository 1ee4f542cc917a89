/** @file
 * Collecting finished futures in an event loop.
 *
 * A completion queue holds futures in the order that they ended, and has a descriptor for epoll, libevent or
 * libuv to watch. The descriptor wakes the loop once for a whole batch. One queue can serve any number of
 * executors and promises. Any thread may make these calls, and workers deliver without a lock of the
 * queue's, so one that is descheduled holds back no other job.
 */
#ifndef PRECEDO_COMPLETIONS_H
#define PRECEDO_COMPLETIONS_H

#include <precedo/job.h>

#ifdef __cplusplus
extern "C" {
#endif

/** One finished future. */
typedef struct precedo_completion {
    precedo_future *future; /**< It is final, and this reference is yours to release. */
    void *context;          /**< As given to precedo_completions_add(), or the job's `context`. */
} precedo_completion;

/** Makes an empty queue.
 *
 * @param out Receives the queue, or NULL on failure.
 * @return `PRECEDO_OK`, `PRECEDO_INVALID`, or `PRECEDO_NO_RESOURCES` for lack of memory or of a descriptor.
 */
PRECEDO_API PRECEDO_MUST_USE precedo_status precedo_completions_create(precedo_completions **out);

/** Has the future put in the queue when it ends, or now if it has. The queue takes a reference of its own.
 * Naming the queue in a job's `completions` does the same for less.
 *
 * @return `PRECEDO_OK`, `PRECEDO_INVALID`, `PRECEDO_NO_RESOURCES` or `PRECEDO_FORKED`.
 */
PRECEDO_API PRECEDO_MUST_USE precedo_status precedo_completions_add(precedo_completions *queue,
                                                                    precedo_future *future, void *context);

/** A descriptor that is readable while the queue holds something, and now and then when it does not. Only
 * watch it: never read, write or close it. It is closed on `exec`. -1 for NULL or an inherited queue. */
PRECEDO_API int precedo_completions_fd(const precedo_completions *queue);

/** Takes up to `capacity` completions, oldest first, without waiting, and returns how many.
 *
 * Fewer than `capacity` means that the queue was emptied. An edge-triggered loop must call until then; a
 * level-triggered one may stop at any time. A future arrives a moment after it turns final, and before its
 * executor is idle.
 */
PRECEDO_API size_t precedo_completions_take(precedo_completions *queue, precedo_completion *completions,
                                            size_t capacity);

/** Waits until the queue holds something, for a thread with no event loop. Another thread may take it first.
 * Unlike a get, this runs no job meanwhile and detects no deadlock.
 *
 * @return `PRECEDO_OK`, `PRECEDO_TIMEOUT`, `PRECEDO_INVALID` or `PRECEDO_FORKED`.
 */
PRECEDO_API precedo_status precedo_completions_wait(precedo_completions *queue, precedo_duration timeout);

/** Closes the descriptor and frees the queue, without waiting. Take the descriptor out of your loop first.
 *
 * Futures in the queue are released. Those that have yet to end carry on, and are released when they do. No
 * other call that names the queue may be under way, or follow. NULL is fine.
 */
PRECEDO_API void precedo_completions_destroy(precedo_completions *queue);

#ifdef __cplusplus
}
#endif

#endif
