#include "runner/suite.h"

static const bench_contender contenders[] = {
    {"precedo", "simserver", "bash \"$BENCH_SOURCE/server/load.sh\"", BENCH_SUBJECT,
     "command -v wrk && command -v curl && test -x ../examples/simserver/simserver"},
    {0},
};

/* clang-format off */
static const bench_row rows[] = {
    {.name = "server-p50", .title = "a 20 ms request behind 10,000 batch jobs, median", .workload = "latency",
     .figure = "p50", .unit = "ms", .target = {.at_most = 25}, .cut_off = 30},
    {.name = "server-p99", .title = "the same, p99", .workload = "latency",
     .figure = "p99", .unit = "ms", .target = {.at_most = 35}, .cut_off = 30},
    {.name = "server-processes-p50", .title = "in child processes, median", .workload = "latency --processes",
     .figure = "p50", .unit = "ms", .target = {.at_most = 25}, .cut_off = 30},
    {.name = "server-processes-p99", .title = "in child processes, p99", .workload = "latency --processes",
     .figure = "p99", .unit = "ms", .target = {.at_most = 35}, .cut_off = 30},
    {.name = "server-redis-p50", .title = "through Redis to a node, median", .workload = "redis",
     .figure = "p50", .unit = "ms", .target = {.at_most = 25}, .cut_off = 30},
    {.name = "server-redis-p99", .title = "through Redis to a node, p99", .workload = "redis",
     .figure = "p99", .unit = "ms", .target = {.at_most = 35}, .cut_off = 30},

    {.name = "server-no-nice", .title = "with `--nice 0`, median", .workload = "latency --nice 0",
     .figure = "p50", .unit = "ms", .rounds = 1, .cut_off = 30},
    {.name = "server-no-urgent", .title = "with `--urgent-workers 0`, median",
     .workload = "latency --urgent-workers 0", .figure = "p50", .unit = "ms", .rounds = 1, .cut_off = 30},

    {.name = "server-memory-early", .title = "resident memory after 100,000 mixed requests",
     .workload = "memory", .figure = "early", .unit = "KiB", .rounds = 1, .cut_off = 300},
    {.name = "server-memory-late", .title = "resident memory after 1,000,000",
     .workload = "memory", .figure = "late", .unit = "KiB", .rounds = 1, .cut_off = 300,
     .target = {.within = 1.05, .of_row = "server-memory-early"}},
    {.name = "server-request", .title = "time for one of those requests", .workload = "memory",
     .figure = "us", .rounds = 1, .cut_off = 300},
    {0},
};
/* clang-format on */

const bench_suite server_suite = {
    .name = "server",
    .title = "The example server, under wrk",
    .contenders = contenders,
    .rows = rows,
    .on_request = true,
};
