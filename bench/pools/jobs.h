/* Jobs that many workloads share: empty ones that prove they ran, and ones that hold the workers. */
#ifndef BENCH_JOBS_H
#define BENCH_JOBS_H

#include "pool.h"

#include <semaphore.h>
#include <stddef.h>

/* Queues an empty job whose future goes in `slot`. */
void echo_submit(pool *target, int priority, pool_future **slot);
/* Finishes the future in `slot`, and checks that its own job ran. */
void echo_finish(pool_future **slot);

/* The same for many jobs, cutting off a pool that is quadratic. */
void echo_submit_all(pool *target, const int *priorities, pool_future **futures, size_t count);
void echo_finish_all(pool_future **futures, size_t count);

/* One job for each worker, more urgent than any other, that blocks until the gate opens. */
typedef struct gate {
    sem_t arrived;
    sem_t opened;
    pool_future **holders;
    unsigned workers;
    int nice; /* unless 0, the nice value that the workers leave with; set before opening */
} gate;

void gate_queue(gate *self, pool *target, unsigned workers);
/* Returns once every worker is held. */
void gate_await(gate *self);
/* gate_queue, then gate_await. */
void gate_close(gate *self, pool *target, unsigned workers);
void gate_open(gate *self);

/* Sets the nice value of each of a pool's workers. */
void make_workers_nice(pool *target, unsigned workers, int nice);

#endif
