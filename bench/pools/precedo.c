/* Precedo, with default options but for the number of workers. */
#include "pool.h"

#include "harness/harness.h"

#include <precedo/precedo.h>

pool *pool_create(unsigned workers) {
    precedo_executor *executor = NULL;
    const precedo_executor_options options = {.workers = workers};
    bench_require(precedo_executor_create(&options, &executor) == PRECEDO_OK, "an executor");
    return (pool *)executor;
}

void pool_destroy(pool *self) {
    bench_require(precedo_executor_destroy((precedo_executor *)self) == PRECEDO_OK, "a clean end");
}

pool_future *pool_submit(pool *self, int priority, pool_fn *run, void *arg) {
    precedo_future *future = NULL;
    bench_require(precedo_submit((precedo_executor *)self, priority, run, arg, &future) == PRECEDO_OK,
                  "Precedo to accept a job");
    return (pool_future *)future;
}

void *pool_finish(pool_future *future) {
    void *result = NULL;
    bench_require(precedo_future_get((precedo_future *)future, &result) == PRECEDO_OK, "a job to succeed");
    precedo_future_release((precedo_future *)future);
    return result;
}

bool pool_cancel(pool *self, pool_future *future) {
    (void)self;
    const bool cancelled = precedo_future_cancel((precedo_future *)future, false);
    precedo_future_release((precedo_future *)future);
    return cancelled;
}
