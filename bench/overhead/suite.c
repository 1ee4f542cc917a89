#include "pools/contenders.h"

static const bench_contender contenders[] = {
    BENCH_PRECEDO("overhead", BENCH_EXTRA),
    {0},
};

/* clang-format off */
static const bench_row rows[] = {
    {.name = "should-yield", .title = "precedo_should_yield when false",
     .workload = "checks", .figure = "should-yield", .unit = "empty calls", .target = {.at_most = 2}},
    {.name = "stop-requested", .title = "precedo_stop_requested when false",
     .workload = "checks", .figure = "stop-requested", .unit = "empty calls", .target = {.at_most = 2}},
    {.name = "timing", .title = "what timing adds to each job of a burst",
     .workload = "timing priorities=100", .target = {.at_most = 100}},
    {0},
};
/* clang-format on */

const bench_suite overhead_suite = {
    .name = "overhead",
    .title = "What the features cost",
    .contenders = contenders,
    .rows = rows,
};
