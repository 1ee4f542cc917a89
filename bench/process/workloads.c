/* Precedo on the "echo" workload. As for the peers, the time includes starting and ending the children. */
#include <precedo/precedo.h>
#include <stdlib.h>
#include <string.h>

#include "harness/checked.h"
#include "harness/harness.h"

static int echo(void *context, const void *input, size_t size, precedo_bytes **output) {
    (void)context;
    *output = precedo_bytes_create(input, size);
    return *output ? 0 : 1;
}

static const precedo_handler handlers[] = {{.name = "echo", .run = echo}, {0}};

static void echo_by_jobs(precedo_processes *processes, const precedo_call *calls, size_t count,
                         precedo_bytes **outputs) {
    precedo_future **const futures = bench_array(count, sizeof(precedo_future *));
    for (size_t i = 0; i < count; i++)
        checked(precedo_processes_submit(processes, &calls[i], NULL, &futures[i]));
    for (size_t i = 0; i < count; i++) {
        checked(precedo_future_get(futures[i], NULL));
        outputs[i] = precedo_future_take(futures[i]);
        precedo_future_release(futures[i]);
    }
    free(futures);
}

static void echo_by_map(precedo_processes *processes, precedo_call *calls, size_t count,
                        precedo_bytes **outputs) {
    precedo_map_results *results = NULL;
    checked(
        precedo_processes_map(processes, &(precedo_map_options){.inputs = calls, .count = count}, &results));
    for (size_t i = 0; i < count; i++) {
        outputs[i] = results->values[i];
        results->values[i] = NULL;
    }
    precedo_map_results_free(results);
}

static void run_echo(void) {
    const size_t count = bench_param("items", 1000);
    const size_t size = bench_param("bytes", 0);
    char *const input = memset(bench_array(size + 1, 1), 'x', size);
    precedo_call *const calls = bench_array(count, sizeof *calls);
    precedo_bytes **const outputs = bench_array(count, sizeof(precedo_bytes *));
    for (size_t i = 0; i < count; i++) calls[i] = (precedo_call){"echo", input, size};

    const int64_t start = bench_now();
    const precedo_processes_options options = {.executor =
                                                   &(precedo_executor_options){.workers = bench_workers()}};
    precedo_processes *processes = NULL;
    checked(precedo_processes_create(&options, &processes));
    if (bench_param_is("by", "jobs"))
        echo_by_jobs(processes, calls, count, outputs);
    else
        echo_by_map(processes, calls, count, outputs);
    checked(precedo_processes_destroy(processes));
    bench_report("us", (double)(bench_now() - start) / (double)count / BENCH_US);

    for (size_t i = 0; i < count; i++) {
        bench_require(outputs[i]->size == size && memcmp(outputs[i]->data, input, size) == 0,
                      "each output to equal its input");
        precedo_bytes_free(outputs[i]);
    }
    free(outputs);
    free(calls);
    free(input);
}

static void reclaim(void) {
    bench_reclaim_memory(1 << 20);
}

int main(int argc, char **argv) {
    precedo_child_main(handlers);
    static const bench_workload workloads[] = {{"echo", run_echo}, {"reclaim", reclaim}};
    return bench_main(argc, argv, workloads, sizeof workloads / sizeof *workloads);
}
