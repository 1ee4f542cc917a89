/** @file
 * Futures that your own code completes.
 *
 * A promise is the side that gives the answer, and its future is like any other: it can be waited for,
 * cancelled, and named as a prerequisite. It belongs to no executor, so it is in no failure report. Any
 * thread may make these calls, and none of them waits. Given NULL, or a promise inherited through `fork`,
 * they do nothing.
 */
#ifndef PRECEDO_PROMISE_H
#define PRECEDO_PROMISE_H

#include <precedo/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The right to complete one future. */
typedef struct precedo_promise precedo_promise;

/** For a promise that stands for work elsewhere: what calls on its future should do. Any hook may be NULL.
 *
 * Each gets the promise's `context`, on the thread that makes the call. All but `needs_this_thread` run with
 * no lock held, and may block or complete the promise. They may overlap each other and its completion.
 */
typedef struct precedo_promise_hooks {
    /** Replaces precedo_future_cancel(). After true, the promise must be completed as `PRECEDO_CANCELLED`.
     * Default: the future ends at once, unless it is marked as running and `interrupt` is false. */
    bool (*cancel)(void *context, bool interrupt);
    /** Decides precedo_future_set_priority(), and hears of priority that dependent jobs lend or take back.
     * After `PRECEDO_OK` the future has the new priority. Default: it does unless it is marked as running. */
    precedo_status (*set_priority)(void *context, int priority);
    /** Replaces precedo_future_position(). Default: nothing is ahead. */
    precedo_status (*position)(void *context, size_t *ahead);
    /** Whether only the calling thread could complete the promise. An untimed wait from a job or a callback
     * then gives `PRECEDO_DEADLOCK`. It runs under a lock: it may neither block nor call this library. */
    bool (*needs_this_thread)(void *context);
    /** Runs once, when the promise and every reference to its future have been released. */
    void (*drop_context)(void *context);
} precedo_promise_hooks;

/** How to set a promise up. Zero in any field selects its default. */
typedef struct precedo_promise_options {
    int priority;                       /**< What precedo_future_priority() starts at. */
    void (*drop_result)(void *result);  /**< Makes the future own its result, as for a job. */
    const char *label;                  /**< For precedo_future_label(). It is copied. */
    uint64_t tag;                       /**< For precedo_future_tag(). */
    const precedo_promise_hooks *hooks; /**< Not copied: it must outlast the future. */
    void *context;                      /**< Passed to the hooks. */
} precedo_promise_options;

/** @cond */
PRECEDO_API precedo_status precedo_promise_create_sized(const precedo_promise_options *options, size_t size,
                                                        size_t hooks_size, precedo_promise **promise,
                                                        precedo_future **future);
/** @endcond */

/** Makes a promise and its future. Release each when you have finished with it.
 *
 * @param options NULL for the defaults. Not used after the call.
 * @param promise Receives the promise, or NULL on failure.
 * @param future Receives its future, or NULL on failure.
 * @return `PRECEDO_OK`; or, with no hook called, `PRECEDO_INVALID` or `PRECEDO_NO_RESOURCES`.
 */
PRECEDO_MUST_USE static inline precedo_status precedo_promise_create(const precedo_promise_options *options,
                                                                     precedo_promise **promise,
                                                                     precedo_future **future) {
    return precedo_promise_create_sized(options, sizeof *options, sizeof(precedo_promise_hooks), promise,
                                        future);
}

/** Makes the future final. Its callbacks run on this thread. Only the first ending counts.
 *
 * @param promise The promise, which still has to be released.
 * @param status Any final status.
 * @param code For `PRECEDO_FAILED`, the error; 0 becomes -1. Otherwise ignored.
 * @param message For `PRECEDO_FAILED`, NULL or a text to copy, if there is memory. Otherwise ignored.
 * @param result What a get will store. If the future has ended already, it goes straight to `drop_result`.
 * @return `PRECEDO_OK`, `PRECEDO_TOO_LATE` if the future was completed or cancelled before, `PRECEDO_INVALID`
 * or `PRECEDO_FORKED`.
 */
PRECEDO_API precedo_status precedo_promise_complete(precedo_promise *promise, precedo_status status, int code,
                                                    const char *message, void *result);

/** Completes the promise as `PRECEDO_OK`; see precedo_promise_complete(). */
PRECEDO_API precedo_status precedo_promise_resolve(precedo_promise *promise, void *result);

/** Completes the promise as `PRECEDO_FAILED`, with a message in the manner of `printf`; see
 * precedo_promise_complete(). */
PRECEDO_API precedo_status precedo_promise_fail(precedo_promise *promise, int code, const char *format, ...)
    PRECEDO_PRINTF(3, 4);

/** Gives the promise up. If its future has not ended, it ends `PRECEDO_CANCELLED`, and no hook is asked. */
PRECEDO_API void precedo_promise_release(precedo_promise *promise);

/** The promise's future, borrowed until the promise is released: to see whether it was cancelled, say. */
PRECEDO_API precedo_future *precedo_promise_future(const precedo_promise *promise);

/** Sets what precedo_future_is_running() and precedo_future_attempts() report, until the future ends. */
PRECEDO_API void precedo_promise_set_running(precedo_promise *promise, bool running, unsigned attempts);

/** Sets what precedo_future_progress() reports, from 0 to 1, until the future ends. */
PRECEDO_API void precedo_promise_set_progress(precedo_promise *promise, double fraction);

/** Sets what precedo_future_priority() reports, until the future ends. No hook is called. */
PRECEDO_API void precedo_promise_set_priority(precedo_promise *promise, int priority);

/** The `context` of the promise behind `future` if it was made with these very `hooks`,
 * and otherwise NULL. */
PRECEDO_API void *precedo_promise_context(const precedo_future *future, const precedo_promise_hooks *hooks);

#ifdef __cplusplus
}
#endif

#endif
