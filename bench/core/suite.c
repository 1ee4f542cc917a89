#include "pools/contenders.h"

static const bench_contender contenders[] = {
    BENCH_PRECEDO("core", BENCH_EXTRA),
    BENCH_PEER_POOLS("core", "Core"),
    {0},
};

/* clang-format off */
static const bench_row rows[] = {
    {.name = "burst-2", .title = "bursts of 1,000, 2 priorities",
     .workload = "burst priorities=2", .target = {.speedup = 2}},
    {.name = "burst-100", .title = "bursts of 1,000, 100 priorities",
     .workload = "burst priorities=100", .target = {.speedup = 2}},
    {.name = "burst-2-x8", .title = "bursts from 8 submitters, 2 priorities",
     .workload = "burst priorities=2 submitters=8", .target = {.speedup = 2}},
    {.name = "burst-100-x8", .title = "bursts from 8 submitters, 100 priorities",
     .workload = "burst priorities=100 submitters=8", .target = {.speedup = 2}},

    {.name = "backlog-2", .title = "backlog of 1,000,000, 2 priorities",
     .workload = "backlog priorities=2", .target = {.speedup = 2}},
    {.name = "backlog-100", .title = "backlog of 1,000,000, 100 priorities",
     .workload = "backlog priorities=100", .target = {.speedup = 2}},
    {.name = "backlog-distinct", .title = "backlog of 1,000,000, all priorities distinct",
     .workload = "backlog priorities=distinct", .target = {.speedup = 2}},

    {.name = "cancel", .title = "cancel and remove 100,000 queued jobs",
     .workload = "cancel jobs=100000 priorities=100", .target = {.speedup = 2}},
    {.name = "cancel-sweep", .title = "the same, the JDK sweeping its queue directly",
     .workload = "cancel jobs=100000 priorities=100 sweep=queue", .contenders = "precedo static jdk"},

    {.name = "round-trip", .title = "submit + get, back to back",
     .workload = "round-trip", .target = {.speedup = 20}},
    {.name = "paced", .title = "submit + get once a millisecond, median",
     .workload = "paced", .figure = "p50", .unit = "us", .target = {.within = 1, .of_contender = "heap"}},
    {.name = "paced-cpu", .title = "CPU for each job at that rate",
     .workload = "paced", .figure = "cpu", .unit = "us", .target = {.within = 1.5, .of_contender = "heap"}},

    {.name = "memory-100", .title = "memory for each queued job, 100 priorities",
     .workload = "memory priorities=100", .figure = "bytes", .rounds = 1, .target = {.at_most = 80}},
    {.name = "memory-distinct", .title = "memory for each queued job, all priorities distinct",
     .workload = "memory priorities=distinct", .figure = "bytes", .rounds = 1, .target = {.at_most = 112}},

    {.name = "huge", .title = "backlog of 10,000,000, 100 priorities",
     .workload = "backlog jobs=10000000 priorities=100 heap_mb=1200", .cut_off = 30, .target = {.speedup = 1}},
    {.name = "huge-growth", .title = "the same, against a tenth of the backlog",
     .workload = "backlog jobs=10000000 priorities=100 heap_mb=1200", .cut_off = 30, .contenders = "precedo static",
     .target = {.within = 1.5, .of_row = "backlog-100"}},

    {.name = "crowd-burst", .title = "64 workers: bursts, 100 priorities",
     .workload = "burst priorities=100 workers=64", .target = {.speedup = 1}},
    {.name = "crowd-backlog", .title = "64 workers: backlog of 200,000, 100 priorities",
     .workload = "backlog jobs=200000 priorities=100 workers=64", .target = {.speedup = 1}},
    {.name = "crowd-round-trip", .title = "64 workers: submit + get",
     .workload = "round-trip workers=64", .target = {.speedup = 1}},

    {.name = "one-core-burst", .title = "one core: bursts, 100 priorities",
     .workload = "burst priorities=100 warm_ms=2000", .cpus = 1, .target = {.speedup = 1}},
    {.name = "one-core-backlog", .title = "one core: backlog of 200,000, 100 priorities",
     .workload = "backlog jobs=200000 priorities=100 warm_ms=2000", .cpus = 1, .target = {.speedup = 1}},
    {.name = "one-core-round-trip", .title = "one core: submit + get",
     .workload = "round-trip warm_ms=2000", .cpus = 1, .target = {.speedup = 1}},
    {0},
};
/* clang-format on */

const bench_suite core_suite = {
    .name = "core",
    .title = "Empty jobs with futures",
    .contenders = contenders,
    .rows = rows,
};
