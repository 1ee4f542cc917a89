#include "runner/suite.h"

#define START "sh \"$BENCH_SOURCE/cluster/start.sh\" "
#define BULLMQ START "node \"$BENCH_SOURCE/cluster/bullmq.js\""
#define HAS_SERVER "command -v \"${REDIS_SERVER:-redis-server}\""
#define HAS_BULLMQ HAS_SERVER " && test -f bullmq/installed.json"

static const bench_contender contenders[] = {
    {"precedo", "Precedo", START "./cluster-precedo", BENCH_SUBJECT,
     HAS_SERVER " && test -x cluster-precedo"},
    {"bullmq", "BullMQ", BULLMQ " worker=here", BENCH_PEER, HAS_BULLMQ},
    {"bullmq-apart", "BullMQ, 2 processes", BULLMQ " worker=apart", BENCH_PEER, HAS_BULLMQ},
    {0},
};

/* clang-format off */
static const bench_row rows[] = {
    {.name = "remote-stream", .title = "empty jobs end to end, 100 priorities, 1,000 at a time",
     .workload = "stream priorities=100 workers=1000", .figure = "us", .cut_off = 30, .target = {.speedup = 2}},
    {.name = "remote-stream-server", .title = "the server's CPU for each of those",
     .workload = "stream priorities=100 workers=1000", .figure = "server", .unit = "us", .cut_off = 30},
    {.name = "remote-stream-64", .title = "the same jobs, 64 at a time",
     .workload = "stream priorities=100 workers=64", .figure = "us", .cut_off = 30, .target = {.speedup = 2}},
    {.name = "remote-stream-2", .title = "the same jobs, 2 at a time",
     .workload = "stream priorities=100 workers=2 jobs=10000", .figure = "us", .cut_off = 30,
     .target = {.speedup = 2}},
    {.name = "remote-stream-aof", .title = "64 at a time, with the append-only file synced each second",
     .workload = "stream priorities=100 workers=64 aof=everysec", .figure = "us", .cut_off = 30,
     .target = {.speedup = 2}},

    {.name = "remote-round-trip", .title = "submit to result, one at a time, 1 worker",
     .workload = "round-trip priorities=100 workers=1", .figure = "us", .cut_off = 30, .target = {.speedup = 2}},
    {.name = "remote-round-trip-8", .title = "the same, 8 workers",
     .workload = "round-trip priorities=100 workers=8", .figure = "us", .cut_off = 30, .target = {.speedup = 2}},

    {.name = "remote-backlog", .title = "queue 10,000 jobs, then run them",
     .workload = "backlog priorities=100 workers=64 jobs=10000 times=10", .figure = "us", .contenders = "precedo"},
    {.name = "remote-million", .title = "the same with 1,000,000",
     .workload = "backlog priorities=100 workers=64 jobs=1000000", .figure = "us", .contenders = "precedo",
     .rounds = 1, .cut_off = 120, .target = {.within = 1.5, .of_row = "remote-backlog"}},

    {.name = "remote-fleet", .title = "the server's CPU for each 2-second job, on 100 nodes of 8 workers",
     .workload = "fleet priorities=100 nodes=100 workers=8", .figure = "server", .unit = "us",
     .contenders = "precedo", .rounds = 3, .cut_off = 30},
    {0},
};
/* clang-format on */

const bench_suite cluster_suite = {
    .name = "cluster",
    .title = "Jobs through Redis",
    .contenders = contenders,
    .rows = rows,
    .on_request = true,
};
