#include "pools/contenders.h"

static const bench_contender input_contenders[] = {
    BENCH_PRECEDO("core", BENCH_CONTEXT),
    BENCH_PEER_POOLS("core", "Core"),
    {0},
};

static const bench_contender shape_contenders[] = {
    BENCH_PRECEDO("shapes", BENCH_CONTEXT),
    BENCH_PEER_POOLS("shapes", "Shapes"),
    {0},
};

/* clang-format off */
static const bench_row input_rows[] = {
    {.name = "input-burst-10", .title = "bursts of 10", .workload = "burst jobs=10 priorities=100"},
    {.name = "input-burst-100", .title = "bursts of 100", .workload = "burst jobs=100 priorities=100"},
    {.name = "input-burst-same", .title = "bursts, one priority", .workload = "burst priorities=1"},
    {.name = "input-burst-rising", .title = "bursts, rising priorities", .workload = "burst priorities=rising"},
    {.name = "input-burst-falling", .title = "bursts, falling priorities",
     .workload = "burst priorities=falling"},
    {.name = "input-burst-colliding", .title = "bursts, 100 priorities that share their low bits",
     .workload = "burst priorities=colliding"},
    {.name = "input-burst-distinct", .title = "bursts, all priorities distinct",
     .workload = "burst priorities=distinct"},
    {.name = "input-burst-x64", .title = "bursts from 64 submitters",
     .workload = "burst jobs=100 priorities=100 submitters=64"},
    {.name = "input-single-x8", .title = "submit + get from 8 submitters", .workload = "burst jobs=1 submitters=8"},
    {.name = "input-backlog-rising", .title = "backlog of 500,000, rising priorities",
     .workload = "backlog jobs=500000 priorities=rising"},
    {.name = "input-backlog-falling", .title = "backlog of 500,000, falling priorities",
     .workload = "backlog jobs=500000 priorities=falling"},
    {.name = "input-backlog-colliding", .title = "backlog of 500,000, 100 priorities that share their low bits",
     .workload = "backlog jobs=500000 priorities=colliding"},
    {.name = "input-backlog-10000", .title = "backlog of 500,000, 10,000 priorities",
     .workload = "backlog jobs=500000 priorities=10000"},
    {.name = "input-cancel-1000", .title = "cancel 1,000 queued jobs",
     .workload = "cancel jobs=1000 priorities=100"},
    {.name = "input-cancel-distinct", .title = "cancel 100,000 queued jobs, all priorities distinct",
     .workload = "cancel jobs=100000 priorities=distinct"},
    {0},
};

static const bench_row shape_rows[] = {
    {.name = "shape-stream", .title = "a stream of jobs with no futures", .workload = "stream priorities=100"},
    {.name = "shape-tree", .title = "each job submits two more", .workload = "tree"},
    {.name = "shape-relay", .title = "each job submits the next", .workload = "relay"},
    {.name = "shape-tree-crowd", .title = "each job submits two more, on 64 workers",
     .workload = "tree workers=64"},
    {.name = "shape-pools", .title = "bursts dealt among 32 pools", .workload = "pools priorities=100"},
    {.name = "shape-life", .title = "create a pool, run one job, destroy it", .workload = "life"},
    {.name = "shape-life-crowd", .title = "the same with 64 workers", .workload = "life workers=64"},
    {0},
};
/* clang-format on */

const bench_suite inputs_suite = {
    .name = "inputs",
    .title = "Other sizes and orders of priority",
    .contenders = input_contenders,
    .rows = input_rows,
    .on_request = true,
};

const bench_suite shapes_suite = {
    .name = "shapes",
    .title = "Other shapes of work",
    .contenders = shape_contenders,
    .rows = shape_rows,
    .on_request = true,
};
