#include "jobs.h"

#include "harness/harness.h"

#include <stdlib.h>
#include <sys/resource.h>

enum {
    GATE_PRIORITY = -100
};

void echo_submit(pool *target, int priority, pool_future **slot) {
    *slot = pool_submit(target, priority, bench_echo, slot);
}

void echo_finish(pool_future **slot) {
    bench_require(pool_finish(*slot) == slot, "each job's own result");
}

void echo_submit_all(pool *target, const int *priorities, pool_future **futures, size_t count) {
    const int64_t start = bench_now();
    for (size_t i = 0; i < count; i++) {
        echo_submit(target, priorities[i], &futures[i]);
        bench_keep_pace(start, i);
    }
}

void echo_finish_all(pool_future **futures, size_t count) {
    for (size_t i = 0; i < count; i++) echo_finish(&futures[i]);
}

static int hold(void *arg, void **result) {
    (void)result;
    gate *self = arg;
    sem_post(&self->arrived);
    sem_wait(&self->opened);
    if (self->nice) bench_require(setpriority(PRIO_PROCESS, 0, self->nice) == 0, "to set a nice value");
    return 0;
}

void gate_queue(gate *self, pool *target, unsigned workers) {
    *self = (gate){.holders = bench_array(workers, sizeof(pool_future *)), .workers = workers};
    sem_init(&self->arrived, 0, 0);
    sem_init(&self->opened, 0, 0);
    for (unsigned i = 0; i < workers; i++) self->holders[i] = pool_submit(target, GATE_PRIORITY, hold, self);
}

void gate_await(gate *self) {
    for (unsigned i = 0; i < self->workers; i++) sem_wait(&self->arrived);
}

void gate_close(gate *self, pool *target, unsigned workers) {
    gate_queue(self, target, workers);
    gate_await(self);
}

void gate_open(gate *self) {
    for (unsigned i = 0; i < self->workers; i++) sem_post(&self->opened);
    for (unsigned i = 0; i < self->workers; i++) pool_finish(self->holders[i]);
    free(self->holders);
}

void make_workers_nice(pool *target, unsigned workers, int nice) {
    gate all;
    gate_close(&all, target, workers);
    all.nice = nice;
    gate_open(&all);
}
