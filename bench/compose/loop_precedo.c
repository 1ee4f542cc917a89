/* Jobs delivered back to an event loop through a completion queue. */
#include "loop.h"

#include "harness/checked.h"

#include <uv.h>

enum {
    BATCH = 256
};

typedef struct service {
    precedo_executor *executor;
    precedo_completions *finished;
    tally *jobs;
    size_t in_flight;
} service;

static void queue_next(service *self) {
    if (self->jobs->to_queue == 0) return;
    self->jobs->to_queue--;
    self->in_flight++;
    const precedo_job job = {.run = bench_echo, .arg = self, .completions = self->finished};
    checked(precedo_submit_job(self->executor, &job, NULL));
}

static void deliver(service *self, precedo_future *future) {
    bench_require(checked_finish(future) == self, "each job's result");
    self->jobs->delivered++;
    self->in_flight--;
    queue_next(self);
}

static void on_readable(uv_poll_t *watcher, int status, int events) {
    bench_require(status == 0 && events == UV_READABLE, "a readable descriptor");
    service *self = watcher->data;
    precedo_completion batch[BATCH];
    for (size_t taken = BATCH; taken == BATCH;) {
        taken = precedo_completions_take(self->finished, batch, BATCH);
        for (size_t i = 0; i < taken; i++) deliver(self, batch[i].future);
    }
    if (self->in_flight == 0) uv_close((uv_handle_t *)watcher, NULL);
}

void loop_run(tally *jobs, size_t window) {
    service self = {.executor = checked_create((precedo_executor_options){.workers = bench_workers()}),
                    .jobs = jobs};
    checked(precedo_completions_create(&self.finished));
    uv_poll_t watcher = {.data = &self};
    bench_require(uv_poll_init(uv_default_loop(), &watcher, precedo_completions_fd(self.finished)) == 0 &&
                      uv_poll_start(&watcher, UV_READABLE, on_readable) == 0,
                  "libuv to watch the queue");
    for (size_t i = 0; i < window; i++) queue_next(&self);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    checked(precedo_executor_destroy(self.executor));
    precedo_completions_destroy(self.finished);
}
