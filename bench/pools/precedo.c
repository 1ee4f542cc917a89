/* Precedo, with default options but for the number of workers. */
#include "pool.h"

#include "harness/checked.h"

pool *pool_create(unsigned workers) {
    return (pool *)checked_create((precedo_executor_options){.workers = workers});
}

pool *pool_create_with_urgent_worker(unsigned workers, int nice) {
    return (pool *)checked_create(
        (precedo_executor_options){.workers = workers, .urgent_workers = 1, .worker_nice = nice});
}

void pool_destroy(pool *self) {
    checked(precedo_executor_destroy((precedo_executor *)self));
}

pool_future *pool_submit(pool *self, int priority, pool_fn *run, void *arg) {
    precedo_future *future = NULL;
    checked(precedo_submit((precedo_executor *)self, priority, run, arg, &future));
    return (pool_future *)future;
}

void pool_post(pool *self, int priority, pool_fn *run, void *arg) {
    checked(precedo_submit((precedo_executor *)self, priority, run, arg, NULL));
}

void *pool_finish(pool_future *future) {
    return checked_finish((precedo_future *)future);
}

bool pool_cancel(pool *self, pool_future *future) {
    (void)self;
    const bool cancelled = precedo_future_cancel((precedo_future *)future, false);
    precedo_future_release((precedo_future *)future);
    return cancelled;
}

bool pool_should_yield(void) {
    return precedo_should_yield();
}

int pool_yield(void) {
    return precedo_yield();
}
