/* Jobs delivered back to an event loop by uv_queue_work. The requests are allocated once and reused. */
#include "loop.h"

#include "harness/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

static void work(uv_work_t *request) {
    request->data = request;
}

static void deliver(uv_work_t *request, int status);

static void queue_next(uv_loop_t *loop, uv_work_t *request) {
    tally *jobs = loop->data;
    if (jobs->to_queue == 0) return;
    jobs->to_queue--;
    request->data = NULL;
    bench_require(uv_queue_work(loop, request, work, deliver) == 0, "libuv to accept a job");
}

static void deliver(uv_work_t *request, int status) {
    bench_require(status == 0 && request->data == request, "each job's own result");
    ((tally *)request->loop->data)->delivered++;
    queue_next(request->loop, request);
}

void loop_run(tally *jobs, size_t window) {
    char workers[16];
    (void)snprintf(workers, sizeof workers, "%u", bench_workers());
    setenv("UV_THREADPOOL_SIZE", workers, 1);
    uv_work_t *requests = bench_array(window, sizeof *requests);
    uv_loop_t *loop = uv_default_loop();
    loop->data = jobs;
    for (size_t i = 0; i < window; i++) queue_next(loop, &requests[i]);
    uv_run(loop, UV_RUN_DEFAULT);
    free(requests);
}
