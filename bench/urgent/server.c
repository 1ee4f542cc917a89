#include "server.h"

#include "harness/harness.h"
#include "pools/jobs.h"

#include <stdlib.h>

enum {
    NICEST = 19
};

relief relief_asked(void) {
    if (bench_param_is("relief", "yield")) return RELIEF_YIELD;
    if (bench_param_is("relief", "workers")) return RELIEF_WORKERS;
    return bench_param_is("relief", "pool") ? RELIEF_WORKERS_OR_POOL : RELIEF_NONE;
}

int64_t steps_per_job(void) {
    return (int64_t)bench_param("job_ms", 20) * BENCH_MS / BENCH_STEP;
}

void server_start(server *self, relief kind) {
    const unsigned workers = bench_workers();
    pool *own = kind >= RELIEF_WORKERS ? pool_create_with_urgent_worker(workers, NICEST) : NULL;
    *self = (server){.batch_pool = own ? own : pool_create(workers), .relief = kind};
    self->urgent_pool = self->batch_pool;
    if (own || kind != RELIEF_WORKERS_OR_POOL) return;
    /* Some pools share their threads, so the urgent one is held while the others are made nice. */
    self->urgent_pool = pool_create(1);
    gate started;
    gate_close(&started, self->urgent_pool, 1);
    make_workers_nice(self->batch_pool, workers, NICEST);
    gate_open(&started);
}

static int run_batch_job(void *arg, void **result) {
    batch_job *job = arg;
    server *owner = job->owner;
    for (; job->steps_left > 0; job->steps_left--) {
        if (atomic_load_explicit(&owner->stopping, memory_order_relaxed)) break;
        if (owner->relief == RELIEF_YIELD && pool_should_yield()) return pool_yield();
        bench_step();
    }
    atomic_fetch_add_explicit(&owner->jobs_done, 1, memory_order_relaxed);
    return bench_echo(arg, result);
}

void server_queue_batch(server *self, size_t job_count) {
    self->jobs = aligned_alloc(_Alignof(batch_job), job_count * sizeof *self->jobs);
    bench_require(self->jobs != NULL, "enough memory");
    self->job_count = job_count;
    for (batch_job *job = self->jobs; job < self->jobs + job_count; job++) {
        *job = (batch_job){.owner = self, .steps_left = steps_per_job()};
        job->future = pool_submit(self->batch_pool, BATCH_PRIORITY, run_batch_job, job);
    }
}

pool_future *server_submit_urgent(const server *self, pool_fn *run, void *arg) {
    return pool_submit(self->urgent_pool, URGENT_PRIORITY, run, arg);
}

void server_finish_batch(server *self) {
    for (batch_job *job = self->jobs; job < self->jobs + self->job_count; job++)
        bench_require(pool_finish(job->future) == job, "each batch job's own result");
    free(self->jobs);
}

void server_drop_batch(server *self) {
    const size_t done = atomic_load_explicit(&self->jobs_done, memory_order_relaxed);
    bench_require(done + bench_workers() <= self->job_count, "the batch to outlast the measurement");
    atomic_store_explicit(&self->stopping, true, memory_order_relaxed);
    server_finish_batch(self);
}

void server_stop(server *self) {
    if (self->urgent_pool != self->batch_pool) pool_destroy(self->urgent_pool);
    pool_destroy(self->batch_pool);
}
