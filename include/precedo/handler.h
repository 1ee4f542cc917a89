/** @file
 * Handlers: named functions from bytes to bytes.
 *
 * A pointer means nothing in another process, so work that may leave this one is a name and some bytes. The
 * same table of handlers serves in threads, in child processes and on other machines, and wherever a call
 * ran, its future's result is a precedo_bytes.
 */
#ifndef PRECEDO_HANDLER_H
#define PRECEDO_HANDLER_H

#include <precedo/base.h>
#include <precedo/job.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most bytes in an input or an output: 1 GiB. */
#define PRECEDO_MAX_PAYLOAD ((size_t)1 << 30)

/** The most bytes in a handler's name. */
#define PRECEDO_MAX_HANDLER_NAME 255

/** The room that an `error` buffer needs, in which a create call says why it failed. */
#define PRECEDO_ERROR_SIZE 256

/** Codes with which the library fails a call, far from any `errno` value. Each comes with a message. */
enum {
    PRECEDO_UNKNOWN_HANDLER = -7001, /**< No handler has that name. */
    PRECEDO_TOO_LARGE = -7002,       /**< The input or the output is over PRECEDO_MAX_PAYLOAD. */
    PRECEDO_CHILD_DIED = -7003,      /**< The process crashed, exited or was killed during the call. */
    PRECEDO_NO_CHILD = -7004         /**< No process could be started, so the handler did not run. */
};

/** A handler's output, in one allocation. Only precedo_bytes_create() and precedo_bytes_format() make one. */
typedef struct precedo_bytes {
    void *data;  /**< Aligned for any type. A zero byte follows the last one, so text is a C string. */
    size_t size; /**< How many bytes. A handler may lower it, having used less than it asked for. */
} precedo_bytes;

/** Copies `size` bytes from `data`, or leaves them for the caller to fill if that is NULL.
 *
 * @return NULL if memory ran out.
 */
PRECEDO_API PRECEDO_MUST_USE precedo_bytes *precedo_bytes_create(const void *data, size_t size);

/** As precedo_bytes_create(), for the text that `printf` would print. */
PRECEDO_API PRECEDO_MUST_USE precedo_bytes *precedo_bytes_format(const char *format, ...)
    PRECEDO_PRINTF(1, 2);

/** Frees a precedo_bytes, or does nothing with NULL. It has the type of a `drop_result`. */
PRECEDO_API void precedo_bytes_free(void *bytes);

/** A handler's body. It runs as a job does, and may use precedo_fail(), precedo_stop_requested(),
 * precedo_sleep(), precedo_on_stop(), precedo_set_progress() and precedo_attempt(). It may not yield.
 *
 * @param context The handler's `context`.
 * @param input Never NULL, aligned for any type and followed by a zero byte. It lasts for the call.
 * @param size How many bytes of input there are.
 * @param output Starts as NULL, which stands for no bytes. The library owns what is stored here, and delivers
 * it even if the call fails or is stopped.
 * @return 0 for success. Any other value fails the call with that code.
 */
typedef int precedo_handler_fn(void *context, const void *input, size_t size, precedo_bytes **output);

/** One entry in a table of handlers. A table ends with an entry whose `name` is NULL. */
typedef struct precedo_handler {
    const char *name; /**< From 1 to PRECEDO_MAX_HANDLER_NAME bytes. Of equal names the first counts. */
    precedo_handler_fn *run; /**< The body. */
    void *context;           /**< Passed to `run`. */
} precedo_handler;

/** What to run, and on what. */
typedef struct precedo_call {
    const char *handler; /**< The handler's name. */
    const void *input;   /**< May be NULL if `size` is 0. */
    size_t size;         /**< How many bytes of input there are. */
} precedo_call;

/** Runs a call on this thread, as part of the current job: `return precedo_handler_run(...)` ends a job as
 * the handler did, message included. Outside a job it works too, but the message is lost.
 *
 * @param handlers The table to look in.
 * @param call Its input is passed on as it is: align it and end it as precedo_handler_fn promises.
 * @param output Receives bytes to free: never NULL on success, and otherwise what the handler left, if any.
 * @return What the handler returned; or `PRECEDO_UNKNOWN_HANDLER`, `PRECEDO_TOO_LARGE`, `EINVAL` or `ENOMEM`.
 */
PRECEDO_API PRECEDO_MUST_USE int precedo_handler_run(const precedo_handler *handlers,
                                                     const precedo_call *call, precedo_bytes **output);

/** @cond */
PRECEDO_API precedo_status precedo_submit_call_sized(precedo_executor *executor,
                                                     const precedo_handler *handlers,
                                                     const precedo_call *call, const precedo_job *job,
                                                     size_t size, precedo_future **out);
/** @endcond */

/** Queues a job that does precedo_handler_run() on one of the executor's threads.
 *
 * The future owns its result, a `precedo_bytes *`, which is never NULL after `PRECEDO_OK`.
 *
 * @param executor Where to run it.
 * @param handlers The table, which must last until the job ends.
 * @param call Copied, with its name and its input.
 * @param job NULL, or the priority, retries, limits and so on. Leave `run` and `drop_result` NULL. `arg` goes
 * only to `retry_if` and `drop_arg`. `label` defaults to the handler's name.
 * @param out NULL, or receives a future to release.
 * @return As precedo_submit(). A name or an input over its limit is `PRECEDO_INVALID`.
 */
PRECEDO_MUST_USE static inline precedo_status
precedo_submit_call(precedo_executor *executor, const precedo_handler *handlers, const precedo_call *call,
                    const precedo_job *job, precedo_future **out) {
    return precedo_submit_call_sized(executor, handlers, call, job, sizeof *job, out);
}

#ifdef __cplusplus
}
#endif

#endif
