/* Calls into Precedo that end the run unless they succeed. */
#ifndef BENCH_CHECKED_H
#define BENCH_CHECKED_H

#include "harness.h"

#include <precedo/precedo.h>
#include <stdio.h>

static inline void checked(precedo_status status) {
    if (status == PRECEDO_OK) return;
    (void)fprintf(stderr, "Precedo answered: %s\n", precedo_status_string(status));
    bench_fail("each call to succeed");
}

static inline precedo_executor *checked_create(precedo_executor_options options) {
    precedo_executor *executor = NULL;
    checked(precedo_executor_create(&options, &executor));
    return executor;
}

static inline precedo_future *checked_submit(precedo_executor *executor, const precedo_job *job) {
    precedo_future *future = NULL;
    checked(precedo_submit_job(executor, job, &future));
    return future;
}

/* Gets the result and releases the future. */
static inline void *checked_finish(precedo_future *future) {
    void *result = NULL;
    checked(precedo_future_get(future, &result));
    precedo_future_release(future);
    return result;
}

#endif
