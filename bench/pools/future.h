/* The least future that works, for peers that have none: one futex word, with no reference count, error,
 * timeout or second waiter. */
#ifndef BENCH_FUTURE_H
#define BENCH_FUTURE_H

#include "pool.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    FUTURE_PENDING,
    FUTURE_AWAITED,
    FUTURE_DONE,
    FUTURE_POSTED, /* nobody will wait; set before the job is queued */
};

struct pool_future {
    pool_fn *run;
    void *value;    /* the argument, then the result; the worker's until `state` says done */
    uint32_t state; /* atomic */
    int priority;
    uint64_t sequence; /* for pools that break ties by looking at the job */
};

/* On the worker: runs the job and wakes its waiter, or frees it if it was posted. */
void future_run(pool_future *future);
void *future_wait(pool_future *future);

/* All that a peer has to supply for submit.c to give it pool_submit, pool_post and pool_finish. */
void pool_enqueue(pool *self, pool_future *future);

#ifdef __cplusplus
}
#endif
#endif
