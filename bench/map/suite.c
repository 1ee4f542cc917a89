#include "pools/contenders.h"

/* clang-format off */
static const bench_contender contenders[] = {
    BENCH_PRECEDO("map", BENCH_EXTRA),
    {.name = "openmp", .title = "OpenMP", .command = "env OMP_SCHEDULE=guided ./map-openmp"},
    {.name = "openmp-dynamic", .title = "OpenMP, dynamic", .command = "env OMP_SCHEDULE=dynamic ./map-openmp",
     .role = BENCH_EXTRA},
    {.name = "tbb", .title = "oneTBB", .command = "./map-tbb"},
    {.name = "pthreadpool", .title = "pthreadpool", .command = "./map-pthreadpool"},
    {.name = "serial", .title = "one thread", .command = "./map-serial", .role = BENCH_EXTRA},
    {0},
};

static const bench_row rows[] = {
    {.name = "map-uneven", .title = "a loop over 1,000,000 uneven items of about 100 ns", .workload = "uneven",
     .target = {.within = 1.05}},
    {.name = "map-empty", .title = "a loop over 1,000,000 empty items", .workload = "empty",
     .contenders = "precedo static tbb pthreadpool serial", .target = {.within = 1}},
    {.name = "map-empty-openmp", .title = "the same, against OpenMP", .workload = "empty",
     .contenders = "precedo static openmp openmp-dynamic"},
    {.name = "map-slow", .title = "100 uneven items of about 10 ms, against the ideal schedule", .workload = "slow",
     .figure = "percent", .unit = "%", .target = {.at_most = 105}},
    {.name = "map-short", .title = "a loop over 1,000 empty items", .workload = "empty items=1000"},
    {0},
};
/* clang-format on */

const bench_suite map_suite = {
    .name = "map",
    .title = "Parallel loops",
    .contenders = contenders,
    .rows = rows,
};
