/* A server under load: a pool full of batch work, and a way in for urgent jobs. */
#ifndef BENCH_URGENT_SERVER_H
#define BENCH_URGENT_SERVER_H

#include "pools/pool.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum {
    URGENT_PRIORITY = -10,
    BATCH_PRIORITY = 10,
};

/* How urgent jobs get past the batch. A pool that lacks the means is left with priorities alone. */
typedef enum relief {
    RELIEF_NONE,
    RELIEF_YIELD,
    RELIEF_WORKERS,
    RELIEF_WORKERS_OR_POOL, /* failing urgent workers, a second pool, with the first one's workers made nice
                             */
} relief;

typedef struct server server;

/* Only the worker that is running it touches it, until its future is done. */
typedef struct batch_job {
    _Alignas(64) server *owner;
    int64_t steps_left;
    pool_future *future;
} batch_job;

struct server {
    pool *batch_pool;
    pool *urgent_pool; /* may be the same */
    relief relief;
    batch_job *jobs;
    size_t job_count;
    atomic_size_t jobs_done; /* relaxed: only counted */
    atomic_bool stopping;    /* relaxed: carries no data */
};

/* The `relief` parameter. */
relief relief_asked(void);
/* The `job_ms` parameter, in steps. */
int64_t steps_per_job(void);

void server_start(server *self, relief kind);
void server_queue_batch(server *self, size_t job_count);
pool_future *server_submit_urgent(const server *self, pool_fn *run, void *arg);
/* Waits for the batch. */
void server_finish_batch(server *self);
/* Checks that the batch is still keeping every worker busy, and cuts it short. */
void server_drop_batch(server *self);
void server_stop(server *self);

#endif
