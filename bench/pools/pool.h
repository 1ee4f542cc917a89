/* A priority thread pool, as the workloads see it. Each contender links one adapter that implements this. */
#ifndef BENCH_POOL_H
#define BENCH_POOL_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pool pool;
typedef struct pool_future pool_future;
typedef int pool_fn(void *arg, void **result);

/* An adapter calls bench_not_offered() when asked for something that its pool lacks. */
pool *pool_create(unsigned workers);
/* Every job must have ended. */
void pool_destroy(pool *self);

/* The lowest priority runs first. Safe from any thread. */
pool_future *pool_submit(pool *self, int priority, pool_fn *run, void *arg);
/* The same with no future. */
void pool_post(pool *self, int priority, pool_fn *run, void *arg);
/* Waits for the job, frees the future and returns the job's result. */
void *pool_finish(pool_future *future);
/* Takes a queued job out of the queue and frees its future. */
bool pool_cancel(pool *self, pool_future *future);

/* A pool with one further worker for negative priorities, and the others at this nice value. NULL if the pool
 * has no such thing. */
pool *pool_create_with_urgent_worker(unsigned workers, int nice);
/* As precedo_should_yield and precedo_yield. A pool that cannot yield never asks for it. */
bool pool_should_yield(void);
int pool_yield(void);

#ifdef __cplusplus
}
#endif
#endif
