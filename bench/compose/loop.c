#include "loop.h"

#include "harness/harness.h"

static void deliver(size_t count) {
    tally jobs = {.to_queue = count};
    loop_run(&jobs, bench_param("window", 1000));
    bench_require(jobs.delivered == count, "every job to be delivered");
}

static void event_loop(void) {
    const size_t count = bench_param("jobs", 1000000);
    deliver(count / 10);
    const int64_t start = bench_now();
    deliver(count);
    bench_report_each(start, count);
}

int main(int argc, char **argv) {
    return bench_main(argc, argv, &(bench_workload){"loop", event_loop}, 1);
}
