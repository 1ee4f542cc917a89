/** @file
 * The failure report: what went wrong lately, also in jobs whose future nobody holds.
 *
 * Every job that ends `PRECEDO_FAILED`, `PRECEDO_OVERRAN`, `PRECEDO_EXPIRED` or `PRECEDO_FULL` enters it,
 * once, before its future turns final. Cancelled jobs and attempts that are retried do not.
 */
#ifndef PRECEDO_FAILURES_H
#define PRECEDO_FAILURES_H

#include <precedo/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** How many failures an executor remembers. */
#define PRECEDO_FAILURES_KEPT 128

/** One job that ended badly. Longer texts are cut between two UTF-8 characters. */
typedef struct precedo_failure {
    uint64_t number;       /**< 1 for the executor's first failure, and so on. */
    uint64_t tag;          /**< The job's `tag`. */
    int priority;          /**< Its priority at the end. */
    precedo_status status; /**< How it ended. */
    int code;              /**< As from precedo_future_error(). */
    unsigned attempts;     /**< As from precedo_future_attempts(). */
    char label[64];        /**< The job's `label`, or empty. */
    char message[256];     /**< As from precedo_future_message(). */
} precedo_failure;

/** Copies the latest failures, oldest first, and leaves them in the report. Any thread may call it.
 *
 * @param executor Whose report to read.
 * @param failures Room for `capacity` entries.
 * @param capacity The most to copy; PRECEDO_FAILURES_KEPT is always enough.
 * @param omitted NULL, or receives how many earlier failures were not copied.
 * @return How many were copied.
 */
PRECEDO_API size_t precedo_executor_failures(precedo_executor *executor, precedo_failure *failures,
                                             size_t capacity, uint64_t *omitted);

#ifdef __cplusplus
}
#endif

#endif
