/* Jobs delivered back to an event loop by uv_queue_work. The requests are allocated once and reused. */
#include "harness/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

/* Only the loop's thread touches it. */
typedef struct tally {
    size_t to_queue;
    size_t delivered;
} tally;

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

static void run_jobs(uv_work_t *requests, size_t window, size_t count) {
    tally jobs = {.to_queue = count};
    uv_loop_t *loop = uv_default_loop();
    loop->data = &jobs;
    for (size_t i = 0; i < window; i++) queue_next(loop, &requests[i]);
    uv_run(loop, UV_RUN_DEFAULT);
    loop->data = NULL;
    bench_require(jobs.delivered == count, "every job to be delivered");
}

/* Keeps `window` jobs in flight: each delivery queues another. */
static void event_loop(void) {
    char workers[16];
    (void)snprintf(workers, sizeof workers, "%u", bench_workers());
    setenv("UV_THREADPOOL_SIZE", workers, 1);
    const size_t window = bench_param("window", 1000);
    const size_t count = bench_param("jobs", 500000);
    uv_work_t *requests = bench_array(window, sizeof *requests);
    run_jobs(requests, window, count / 10);
    const int64_t start = bench_now();
    run_jobs(requests, window, count);
    bench_report_each(start, count);
    free(requests);
}

int main(int argc, char **argv) {
    return bench_main(argc, argv, &(bench_workload){"loop", event_loop}, 1);
}
