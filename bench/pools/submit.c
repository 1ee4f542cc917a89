/* Submitting to a peer whose queue takes a plain pointer: one allocation for the job and its future. */
#include "future.h"

#include "harness/harness.h"

#include <stdlib.h>

static pool_future *enqueue(pool *self, pool_future job) {
    pool_future *future = malloc(sizeof *future);
    bench_require(future != NULL, "enough memory");
    *future = job;
    pool_enqueue(self, future);
    return future;
}

pool_future *pool_submit(pool *self, int priority, pool_fn *run, void *arg) {
    return enqueue(self, (pool_future){.run = run, .value = arg, .priority = priority});
}

void pool_post(pool *self, int priority, pool_fn *run, void *arg) {
    enqueue(self, (pool_future){.run = run, .value = arg, .priority = priority, .state = FUTURE_POSTED});
}

void *pool_finish(pool_future *future) {
    void *result = future_wait(future);
    free(future);
    return result;
}
