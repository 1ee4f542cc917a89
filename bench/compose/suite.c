#include "pools/contenders.h"

/* clang-format off */
static const bench_contender contenders[] = {
    BENCH_PRECEDO("compose", BENCH_EXTRA),
    {.name = "jdk", .title = "JDK", .command = BENCH_JAVA "Compose", .probe = BENCH_JAVA_PROBE},
    {.name = "fork-join", .title = "JDK ForkJoinPool", .command = BENCH_JAVA "Compose pool=fork-join",
     .probe = BENCH_JAVA_PROBE},
    {0},
};

static const bench_row rows[] = {
    {.name = "timers", .title = "schedule and cancel 1,000,000 delayed jobs",
     .workload = "timers", .contenders = "precedo static jdk", .target = {.speedup = 2}},
    {.name = "lateness", .title = "lateness of a timer with every worker busy, p99",
     .workload = "lateness", .figure = "p99", .unit = "us", .contenders = "precedo static jdk",
     .target = {.at_most = 1000}},
    {.name = "chain", .title = "a chain of 100,000 dependent jobs", .workload = "chain", .target = {.speedup = 2}},
    {.name = "fan-in", .title = "a fan-in of 100,000 jobs", .workload = "fan-in", .target = {.speedup = 2}},
    {0},
};

static const bench_contender loop_contenders[] = {
    BENCH_PRECEDO("loop", BENCH_EXTRA),
    {.name = "libuv", .title = "libuv", .command = "./loop-libuv"},
    {0},
};

static const bench_row loop_rows[] = {
    {.name = "loop-1000", .title = "jobs delivered to an event loop, 1,000 in flight",
     .workload = "loop", .target = {.speedup = 2}},
    {.name = "loop-1", .title = "the same, one at a time", .workload = "loop window=1 jobs=10000"},
    {0},
};
/* clang-format on */

const bench_suite compose_suite = {
    .name = "compose",
    .title = "Timers and dependencies",
    .contenders = contenders,
    .rows = rows,
};

const bench_suite loop_suite = {
    .name = "loop",
    .title = "Event loops",
    .contenders = loop_contenders,
    .rows = loop_rows,
};
