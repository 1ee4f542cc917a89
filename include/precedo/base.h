/** @file
 * Statuses and durations, which every other header uses.
 */
#ifndef PRECEDO_BASE_H
#define PRECEDO_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** @cond */
#define PRECEDO_API __attribute__((visibility("default")))
#define PRECEDO_MUST_USE __attribute__((warn_unused_result))
#define PRECEDO_PRINTF(text, values) __attribute__((format(printf, text, values)))
#ifdef __cplusplus
#define PRECEDO_CAST_(type, value) static_cast<type>(value)
#else
#define PRECEDO_CAST_(type, value) ((type)(value))
#endif
/** @endcond */

#ifdef __cplusplus
extern "C" {
#endif

/** A fixed set of workers, and the queue that feeds them. */
typedef struct precedo_executor precedo_executor;

/** A counted handle on one job and on how it ended. */
typedef struct precedo_future precedo_future;

/** How a call or a job ended. Only those marked "final" describe a job. */
typedef enum precedo_status {
    PRECEDO_OK = 0,       /**< Final: the job returned 0. From any other call: it worked. */
    PRECEDO_TIMEOUT,      /**< The wait ran out. The job carries on. */
    PRECEDO_FAILED,       /**< Final: the job returned something other than 0. */
    PRECEDO_CANCELLED,    /**< Final: a cancel or a shutdown ended the job. */
    PRECEDO_EXPIRED,      /**< Final: the job missed its `start_within`, and never ran. */
    PRECEDO_OVERRAN,      /**< Final: the job's last attempt outlasted its `run_limit`. */
    PRECEDO_FULL,         /**< Final: the job was evicted. From a submit: the queue had no room. */
    PRECEDO_SHUTDOWN,     /**< The executor is shutting down, and took nothing. */
    PRECEDO_TOO_LATE,     /**< The job is already running or over. */
    PRECEDO_DEADLOCK,     /**< What the call would wait for cannot happen until the caller returns. */
    PRECEDO_FORKED,       /**< The object was inherited through `fork`; its workers were not. */
    PRECEDO_INVALID,      /**< An argument is NULL or out of range. */
    PRECEDO_NO_RESOURCES, /**< Memory, threads or stack ran out. Nothing changed. */
    PRECEDO_UNREACHABLE,  /**< A cluster's server did not answer in time. */
    PRECEDO_DENIED,       /**< It refused the password or a command, or its certificate is not trusted. */
    PRECEDO_UNSUPPORTED,  /**< This build cannot use that server, or the data stored on it. */
    PRECEDO_NOT_FOUND     /**< It has no job with that id. */
} precedo_status;

/** A few words for `status`, in static storage. Never NULL. */
PRECEDO_API const char *precedo_status_string(precedo_status status);

/** Nanoseconds on the monotonic clock. As a timeout, zero or less only looks and never waits. */
typedef int64_t precedo_duration;

/** The duration that never runs out. */
#define PRECEDO_FOREVER INT64_MAX
/** `n` microseconds. `n` may be a fraction and is evaluated once; what is too large becomes forever. */
#define PRECEDO_US(n) PRECEDO_NS_(1e3 * PRECEDO_CAST_(double, n))
/** `n` milliseconds; see PRECEDO_US(). */
#define PRECEDO_MS(n) PRECEDO_NS_(1e6 * PRECEDO_CAST_(double, n))
/** `n` seconds; see PRECEDO_US(). */
#define PRECEDO_SECONDS(n) PRECEDO_NS_(1e9 * PRECEDO_CAST_(double, n))

/** @cond */
/* Constants stay constant expressions, for static initialisers; all else goes through a function. */
#define PRECEDO_NS_(ns) (__builtin_constant_p(ns) ? PRECEDO_ROUND_(ns) : precedo_round_(ns))
#define PRECEDO_ROUND_(ns)                                                                                   \
    ((ns) >= 9.2e18   ? PRECEDO_FOREVER                                                                      \
     : (ns) >= 0      ? PRECEDO_CAST_(precedo_duration, (ns) + 0.5)                                          \
     : (ns) > -9.2e18 ? PRECEDO_CAST_(precedo_duration, (ns)-0.5)                                            \
                      : -PRECEDO_FOREVER)

static inline precedo_duration precedo_round_(double ns) {
    return PRECEDO_ROUND_(ns); /* NOLINT(bugprone-incorrect-roundings): each sign has its own branch */
}
/** @endcond */

#ifdef __cplusplus
}
#endif

#endif
