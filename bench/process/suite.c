#include "runner/suite.h"

/* All keep their outputs, so all start with memory that is cheap to touch: see bench_reclaim_memory(). */
#define PREPARED "sh -c './process-precedo reclaim && exec \"$@\"' sh "

static const bench_contender contenders[] = {
    {.name = "precedo", .title = "Precedo", .command = PREPARED "./process-precedo", .role = BENCH_SUBJECT},
    {.name = "ruby",
     .title = "Ruby Parallel",
     .command = PREPARED "ruby \"$BENCH_SOURCE/process/peer.rb\"",
     .probe = "ruby -e 'require \"parallel\"'"},
    {.name = "python",
     .title = "Python Pool",
     .command = PREPARED "python3 \"$BENCH_SOURCE/process/peer.py\"",
     .probe = "command -v python3"},
    {0},
};

/* clang-format off */
static const bench_row rows[] = {
    {.name = "process-empty", .title = "map over 50,000 empty items",
     .workload = "echo items=50000 bytes=0", .figure = "us", .target = {.speedup = 3}},
    {.name = "process-mib", .title = "map over 300 items of 1 MiB in and 1 MiB out",
     .workload = "echo items=300 bytes=1048576", .figure = "us", .target = {.speedup = 2}},
    {.name = "process-jobs", .title = "the empty items as separate jobs, each with a future",
     .workload = "echo items=50000 bytes=0 by=jobs", .figure = "us"},
    {.name = "process-one-core", .title = "one core: map over 50,000 empty items",
     .workload = "echo items=50000 bytes=0", .figure = "us", .cpus = 1},
    {0},
};
/* clang-format on */

const bench_suite process_suite = {
    .name = "process",
    .title = "Calls in child processes",
    .contenders = contenders,
    .rows = rows,
};
