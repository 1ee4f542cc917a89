#include "pools/contenders.h"

static const bench_contender contenders[] = {
    BENCH_PRECEDO("urgent", BENCH_EXTRA),
    BENCH_PEER_POOLS("urgent", "Urgent"),
    {0},
};

#define FULL_SCALE "start relief=workers job_ms=2000 samples=200 gap_us=18000"
#define SATURATED "churn relief=pool hogs=1 samples=1000"
/* A second pool shares no lock with the first, so one peer shows what the kernel alone costs. */
#define CHURNERS "precedo static heap"

/* clang-format off */
static const bench_row rows[] = {
    {.name = "urgent-p50", .title = "submit to start with an urgent worker, median",
     .workload = "start relief=workers", .figure = "p50", .unit = "us", .target = {.speedup = 100}},
    {.name = "urgent-p99", .title = "submit to start with an urgent worker, p99",
     .workload = "start relief=workers", .figure = "p99", .unit = "us", .target = {.speedup = 100}},
    {.name = "yield-p50", .title = "submit to start by yielding, median",
     .workload = "start relief=yield", .figure = "p50", .unit = "us", .target = {.speedup = 100}},
    {.name = "yield-p99", .title = "submit to start by yielding, p99",
     .workload = "start relief=yield", .figure = "p99", .unit = "us", .target = {.speedup = 100}},
    {.name = "second-pool-p50", .title = "submit to start, each peer with a second pool, median",
     .workload = "start relief=pool", .figure = "p50", .unit = "us"},
    {.name = "second-pool-p99", .title = "submit to start, each peer with a second pool, p99",
     .workload = "start relief=pool", .figure = "p99", .unit = "us"},

    {.name = "urgent-result", .title = "a 20 ms urgent job, against an idle machine",
     .workload = "result relief=workers gap_us=20000", .figure = "percent", .unit = "%",
     .contenders = "precedo static heap", .target = {.at_most = 105}},
    {.name = "second-pool-result", .title = "the same, the peer with a second pool",
     .workload = "result relief=pool gap_us=20000", .figure = "percent", .unit = "%",
     .contenders = "precedo static heap"},

    {.name = "urgent-batch", .title = "time for the batch with an urgent worker, against without",
     .workload = "batch relief=workers gap_us=5000", .figure = "percent", .unit = "%",
     .contenders = "precedo static", .target = {.at_most = 102}},
    {.name = "yield-batch", .title = "time for the batch with yielding, against without",
     .workload = "batch relief=yield gap_us=5000", .figure = "percent", .unit = "%",
     .contenders = "precedo static", .target = {.at_most = 102}},

    {.name = "churn-p99", .title = "submit to start amid tiny batch jobs, against a second pool, p99",
     .workload = "churn relief=pool", .figure = "p99", .unit = "us", .contenders = CHURNERS},
    {.name = "saturated-p99", .title = "the same with other threads filling every CPU, p99",
     .workload = SATURATED, .figure = "p99", .unit = "us", .contenders = CHURNERS},
    {.name = "saturated-max", .title = "the same, worst case",
     .workload = SATURATED, .figure = "max", .unit = "us", .contenders = CHURNERS},

    {.name = "full-scale-p50", .title = "submit to start behind 2-second jobs, median",
     .workload = FULL_SCALE, .figure = "p50", .unit = "us", .target = {.speedup = 100},
     .rounds = 1, .cut_off = 20, .on_request = true},
    {.name = "full-scale-p99", .title = "submit to start behind 2-second jobs, p99",
     .workload = FULL_SCALE, .figure = "p99", .unit = "us", .target = {.speedup = 100},
     .rounds = 1, .cut_off = 20, .on_request = true},
    {0},
};
/* clang-format on */

const bench_suite urgent_suite = {
    .name = "urgent",
    .title = "Urgent jobs, with every core on 20 ms batch jobs",
    .contenders = contenders,
    .rows = rows,
};
