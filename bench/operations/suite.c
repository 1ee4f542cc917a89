#include "runner/suite.h"

#define SMALL " jobs=100 priorities=100"
#define LARGE " jobs=200000 priorities=100"
#define DISTINCT " jobs=200000 priorities=distinct"

/* clang-format off */
static const bench_contender contenders[] = {
    {.name = "small", .title = "100 jobs", .command = "./operations-precedo" SMALL, .role = BENCH_CONTEXT},
    {.name = "precedo", .title = "200,000", .command = "./operations-precedo" LARGE, .role = BENCH_SUBJECT},
    {.name = "distinct", .title = "200,000 distinct", .command = "./operations-precedo" DISTINCT,
     .role = BENCH_CONTEXT},
    {.name = "static-small", .title = "static, 100", .command = "./operations-static" SMALL,
     .role = BENCH_CONTEXT},
    {.name = "static", .title = "static, 200,000", .command = "./operations-static" LARGE,
     .role = BENCH_CONTEXT},
    {.name = "jdk", .title = "JDK, 200,000", .command = BENCH_JAVA "Operations" LARGE,
     .probe = BENCH_JAVA_PROBE},
    {0},
};

#define ROW(operation, words) {.name = "op-" operation, .title = (words), .workload = "time of=" operation}

static const bench_row rows[] = {
    ROW("submit", "submit alone"),
    ROW("job", "a plain job, from submit to end"),
    ROW("drops", "a job with drop_arg and drop_result"),
    ROW("label", "a job with a label and a tag"),
    ROW("delay", "a job with a delay that is over at once"),
    ROW("start-within", "a job with start_within"),
    ROW("run-limit", "a job with run_limit"),
    ROW("expire", "a job that expires"),
    ROW("fail", "a job that fails with a message"),
    ROW("retry", "a job that is retried once"),
    ROW("nest", "a job that submits another and waits for it"),
    ROW("current", "a job that sets its progress and a stop callback"),
    ROW("yield", "one yield"),
    ROW("period", "one run of a periodic job that is always due"),
    ROW("urgent", "a job, with an urgent worker"),
    ROW("guard", "a job, with the starvation guard"),
    ROW("bound", "a job, with max_queued"),
    ROW("block", "a job, through a blocking queue of 64"),
    ROW("reject", "a submit that is rejected"),
    ROW("evict", "a submit that evicts"),
    ROW("abort", "abort, for each queued job"),
    ROW("failures", "reading the failure report"),

    ROW("poll", "a timed get that only looks"),
    ROW("get", "get on a final future"),
    ROW("take", "take"),
    ROW("state", "the five reads of a future's state"),
    ROW("ending", "the five reads of how it ended"),
    ROW("retain", "retain and release"),
    ROW("set-priority", "set the priority of a queued job"),
    ROW("cancel", "cancel a queued job and wait"),
    ROW("position", "the position of a queued job"),

    ROW("on-done", "a job with on_done"),
    ROW("callback", "one of many callbacks on one future"),
    {.name = "op-callback-million", .title = "the same, among 1,000,000 of them",
     .workload = "time of=callback jobs=1000000", .contenders = "precedo static jdk"},
    ROW("promise", "a promise, from creation to get"),
    ROW("wait-all", "a job, collected by wait for all"),
    ROW("wait-any", "wait for any that times out, for each future"),
    ROW("first-success", "first success, for each future"),
    ROW("completions", "a job, collected from a completion queue"),
    ROW("lend", "a job that lends its priority to a prerequisite, and both runs"),
    ROW("fan-out", "one of many jobs that wait for one promise"),
    ROW("fail-down", "the same when the promise fails"),
    ROW("group-wait", "a job in a group, from submit to the group's wait"),
    ROW("group-cancel", "cancel a group, for each member"),
    ROW("group-priority", "set a group's priority, for each member"),
    ROW("group-count", "count a group, for each member"),

    ROW("timed", "a job, with timing on"),
    ROW("traced", "a job, with timing and a trace"),
    ROW("stats", "the statistics and the workers' activity"),
    ROW("times", "a band's percentiles"),
    ROW("metrics", "writing the metrics"),
    ROW("trace", "writing a trace of up to 1,000 jobs a worker"),
    {0},
};
/* clang-format on */

const bench_suite operations_suite = {
    .name = "operations",
    .title = "Every operation, among few jobs and among many",
    .contenders = contenders,
    .rows = rows,
    .on_request = true,
};
