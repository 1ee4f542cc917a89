/* The least future that works, for peers that have none: one futex word, with no reference count, error,
 * timeout or second waiter. */
#ifndef BENCH_FUTURE_H
#define BENCH_FUTURE_H

#include "pool.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pool_future {
    pool_fn *run;
    void *value;    /* the argument, then the result; the worker's until `state` says done */
    uint32_t state; /* atomic; starts at zero */
    int priority;
    uint64_t sequence; /* for pools that break ties by looking at the job */
};

pool_future *future_create(int priority, pool_fn *run, void *arg);
/* On the worker: runs the job and wakes its waiter. */
void future_run(pool_future *future);
void *future_wait(pool_future *future);
/* Waits, then frees a future made by future_create. */
void *future_finish(pool_future *future);

#ifdef __cplusplus
}
#endif
#endif
