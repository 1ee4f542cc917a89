/* Precedo's side of the cluster suite. start.sh gives it a server. */
#include "harness/checked.h"

#include <precedo/cluster.h>
#include <stdlib.h>
#include <time.h>

static int echo(void *context, const void *input, size_t size, precedo_bytes **output) {
    (void)context;
    *output = precedo_bytes_create(input, size);
    return 0;
}

static int take_two_seconds(void *context, const void *input, size_t size, precedo_bytes **output) {
    for (int step = 0; step < 20; step++) {
        precedo_set_progress(step / 20.0);
        checked(precedo_sleep(PRECEDO_MS(100)));
    }
    return echo(context, input, size, output);
}

static const precedo_handler handlers[] = {
    {"echo", echo, NULL}, {"two-seconds", take_two_seconds, NULL}, {0}};

static precedo_cluster *join_queue(void) {
    precedo_cluster *cluster = NULL;
    checked(precedo_cluster_connect(&(precedo_cluster_options){.url = getenv("REDIS_URL")}, &cluster));
    return cluster;
}

static precedo_node *start_node(precedo_cluster *cluster) {
    const precedo_executor_options executor = {.workers = bench_workers()};
    precedo_node *node = NULL;
    checked(precedo_node_create(cluster, &(precedo_node_options){.handlers = handlers, .executor = &executor},
                                &node));
    return node;
}

static int64_t server_cpu_time(void) {
    const char *const pid = getenv("REDIS_PID");
    clockid_t clock = 0;
    struct timespec spent;
    bench_require(pid && clock_getcpuclockid((pid_t)strtol(pid, NULL, 10), &clock) == 0 &&
                      clock_gettime(clock, &spent) == 0,
                  "the server's CPU time to be readable");
    return spent.tv_sec * BENCH_SECOND + spent.tv_nsec;
}

struct meter {
    int64_t wall;
    int64_t server;
};

static struct meter meter_start(void) {
    return (struct meter){bench_now(), server_cpu_time()};
}

static void meter_report(struct meter start, size_t jobs) {
    bench_report("us", (double)(bench_now() - start.wall) / BENCH_US / (double)jobs);
    bench_report("server", (double)(server_cpu_time() - start.server) / BENCH_US / (double)jobs);
}

/* Each job echoes its priority. */
struct load {
    size_t count;
    int *priorities;
    precedo_cluster_job *jobs;
    precedo_future **futures;
};

static struct load load_create(const char *handler, size_t count) {
    const struct load load = {count, bench_priorities(count), bench_array(count, sizeof(precedo_cluster_job)),
                              bench_array(count, sizeof(precedo_future *))};
    for (size_t i = 0; i < count; i++)
        load.jobs[i] = (precedo_cluster_job){.handler = handler,
                                             .input = &load.priorities[i],
                                             .size = sizeof(int),
                                             .priority = load.priorities[i]};
    return load;
}

static void load_free(struct load load) {
    free(load.priorities);
    free(load.jobs);
    free(load.futures);
}

static void submit(precedo_cluster *cluster, struct load load, size_t from, size_t count) {
    checked(precedo_cluster_submit_many(cluster, load.jobs + from, count, load.futures + from, NULL, NULL));
}

static void finish(struct load load, size_t from, size_t count) {
    for (size_t i = from; i < from + count; i++) {
        void *result = NULL;
        checked(precedo_future_get(load.futures[i], &result));
        const precedo_bytes *const output = result;
        bench_require(output->size == sizeof(int) && *(const int *)output->data == load.priorities[i],
                      "each job's own result");
        precedo_future_release(load.futures[i]);
    }
}

/* Submits `batch` jobs at a time to a node that is running, and waits for each batch. */
static void run_batches(size_t jobs, size_t batch) {
    precedo_cluster *const cluster = join_queue();
    precedo_node *const node = start_node(cluster);
    const struct load load = load_create("echo", jobs);
    submit(cluster, load, 0, 1);
    finish(load, 0, 1);

    const struct meter meter = meter_start();
    for (size_t from = 0; from < jobs; from += batch) {
        submit(cluster, load, from, batch);
        finish(load, from, batch);
    }
    meter_report(meter, jobs);
    checked(precedo_node_destroy(node));
    checked(precedo_cluster_disconnect(cluster));
    load_free(load);
}

static void stream(void) {
    const size_t jobs = bench_param("jobs", 20000);
    run_batches(jobs, jobs);
}

static void round_trip(void) {
    run_batches(bench_param("jobs", 2000), 1);
}

/* Queues all the jobs before there is a node, `times` over. */
static void backlog(void) {
    precedo_cluster *const cluster = join_queue();
    const struct load load = load_create("echo", bench_param("jobs", 10000));
    const size_t times = bench_param("times", 1);

    const struct meter meter = meter_start();
    for (size_t i = 0; i < times; i++) {
        submit(cluster, load, 0, load.count);
        precedo_node *const node = start_node(cluster);
        finish(load, 0, load.count);
        checked(precedo_node_destroy(node));
    }
    meter_report(meter, times * load.count);
    checked(precedo_cluster_disconnect(cluster));
    load_free(load);
}

/* Many nodes on 2-second jobs that publish their progress. The jobs are submitted singly and evenly, at nine
 * tenths of what the nodes can take, so that little of the server's work comes in batches. */
static void fleet(void) {
    precedo_cluster *const cluster = join_queue();
    const size_t node_count = bench_param("nodes", 100);
    precedo_node **const nodes = bench_array(node_count, sizeof(precedo_node *));
    for (size_t i = 0; i < node_count; i++) nodes[i] = start_node(cluster);
    const size_t per_second = node_count * bench_workers() * 9 / 20;
    const struct load load = load_create("two-seconds", 4 * per_second);

    const struct meter meter = meter_start();
    for (size_t i = 0; i < load.count; i++) {
        bench_sleep_until(meter.wall + (int64_t)i * BENCH_SECOND / (int64_t)per_second);
        submit(cluster, load, i, 1);
    }
    finish(load, 0, load.count);
    meter_report(meter, load.count);
    for (size_t i = 0; i < node_count; i++) checked(precedo_node_destroy(nodes[i]));
    checked(precedo_cluster_disconnect(cluster));
    load_free(load);
    free(nodes);
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {
        {"stream", stream}, {"round-trip", round_trip}, {"backlog", backlog}, {"fleet", fleet}};
    return bench_main(argc, argv, workloads, sizeof workloads / sizeof *workloads);
}
