/* APR's apr_thread_pool, with all its threads started at once. It has 256 priorities, the highest first. */
#include "future.h"

#include "harness/harness.h"

#include <apr_general.h>
#include <apr_thread_pool.h>
#include <stdlib.h>

struct pool {
    apr_pool_t *memory;
    apr_thread_pool_t *threads;
};

static void *APR_THREAD_FUNC run_job(apr_thread_t *thread, void *future) {
    (void)thread;
    future_run(future);
    return NULL;
}

pool *pool_create(unsigned workers) {
    pool *self = bench_array(1, sizeof *self);
    bench_require(apr_initialize() == APR_SUCCESS && apr_pool_create(&self->memory, NULL) == APR_SUCCESS &&
                      apr_thread_pool_create(&self->threads, workers, workers, self->memory) == APR_SUCCESS,
                  "an apr_thread_pool");
    return self;
}

void pool_destroy(pool *self) {
    apr_pool_destroy(self->memory);
    apr_terminate();
    free(self);
}

void pool_enqueue(pool *self, pool_future *future) {
    if (future->priority < INT8_MIN || future->priority > INT8_MAX) bench_not_offered();
    const apr_byte_t rank = (apr_byte_t)(INT8_MAX - future->priority);
    bench_require(apr_thread_pool_push(self->threads, run_job, future, rank, future) == APR_SUCCESS,
                  "APR to accept a job");
}

bool pool_cancel(pool *self, pool_future *future) {
    const bool cancelled = apr_thread_pool_tasks_cancel(self->threads, future) == APR_SUCCESS;
    free(future);
    return cancelled;
}
