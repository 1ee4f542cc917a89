#include "workloads.h"

#include "harness/checked.h"

#include <stdlib.h>

typedef struct graph {
    precedo_executor *executor;
    precedo_future **parts;
    size_t count;
} graph;

/* One small pass to warm up, then one at full size. */
static void measure(void (*pass)(graph *self)) {
    const size_t count = bench_param("jobs", 100000);
    graph self = {.executor = checked_create((precedo_executor_options){.workers = bench_workers()}),
                  .parts = bench_array(count, sizeof(precedo_future *)),
                  .count = count / 5};
    pass(&self);
    self.count = count;
    bench_reclaim_memory(count);
    const int64_t start = bench_now();
    pass(&self);
    bench_report_each(start, count);
    checked(precedo_executor_destroy(self.executor));
    free(self.parts);
}

static int count_link(void *ran, void **result) {
    (void)result;
    ++*(size_t *)ran;
    return 0;
}

/* The head is a promise, so the whole chain exists before any of it runs. */
static void run_chain(graph *self) {
    size_t ran = 0;
    precedo_promise *head = NULL;
    precedo_future *tail = NULL;
    checked(precedo_promise_create(NULL, &head, &tail));
    for (size_t i = 0; i < self->count; i++) {
        precedo_future *before = tail;
        tail = checked_submit(
            self->executor,
            &(precedo_job){.run = count_link, .arg = &ran, .after = &before, .after_count = 1});
        precedo_future_release(before);
    }
    checked(precedo_promise_resolve(head, NULL));
    precedo_promise_release(head);
    checked_finish(tail);
    bench_require(ran == self->count, "every link to run");
}

void chain(void) {
    measure(run_chain);
}

static int gather(void *arg, void **result) {
    const graph *self = arg;
    for (size_t i = 0; i < self->count; i++)
        bench_require(checked_finish(self->parts[i]) == self, "each part");
    return bench_echo(arg, result);
}

static void run_fan_in(graph *self) {
    for (size_t i = 0; i < self->count; i++)
        checked(precedo_submit(self->executor, PRECEDO_NORMAL, bench_echo, self, &self->parts[i]));
    const precedo_job last = {.run = gather, .arg = self, .after = self->parts, .after_count = self->count};
    bench_require(checked_finish(checked_submit(self->executor, &last)) == self, "the last job to run");
}

void fan_in(void) {
    measure(run_fan_in);
}
