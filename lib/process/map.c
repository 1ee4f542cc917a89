/* A map over processes is an ordinary map whose body runs each input in its worker's child. */
#include <precedo/process.h>

#include "base/sized.h"
#include "os/cpus.h"
#include "process/processes.h"

static int run_item(void *callers_context, precedo_item *item) {
    (void)callers_context;
    precedo_bytes *output = NULL;
    const int code = run_in_own_child(item->input, &output);
    item->result = output;
    return code;
}

/* False if the caller's options do not describe a map of calls. */
static bool complete(precedo_map_options *ours, const precedo_map_options *options, size_t size) {
    if (!options || !sized_copy(ours, sizeof *ours, options, size) || ours->run || ours->drop_result)
        return false;
    ours->run = run_item;
    ours->drop_result = precedo_bytes_free;
    if (!ours->inputs) return ours->next || ours->count == 0;
    if (!ours->input_size) ours->input_size = sizeof(precedo_call);
    return ours->input_size >= sizeof(precedo_call);
}

precedo_status precedo_processes_submit_map_sized(precedo_processes *processes,
                                                  const precedo_map_options *options, size_t size,
                                                  precedo_future **out) {
    if (out) *out = NULL;
    precedo_map_options ours;
    if (!processes || !complete(&ours, options, size)) return PRECEDO_INVALID;
    return precedo_submit_map(precedo_processes_executor(processes), &ours, out);
}

static unsigned children_for(const precedo_map_options *options) {
    unsigned wanted = options->concurrency ? options->concurrency : cpus_available();
    if (!options->next && options->count < wanted) wanted = options->count ? (unsigned)options->count : 1;
    return wanted < PRECEDO_MAX_WORKERS ? wanted : PRECEDO_MAX_WORKERS;
}

precedo_status precedo_processes_map_sized(precedo_processes *processes, const precedo_map_options *options,
                                           size_t size, precedo_map_results **results) {
    if (results) *results = NULL;
    precedo_map_options ours;
    if (!complete(&ours, options, size)) return PRECEDO_INVALID;
    if (processes) return precedo_map(precedo_processes_executor(processes), &ours, results);

    const precedo_executor_options executor = {.workers = children_for(&ours)};
    precedo_status status =
        precedo_processes_create(&(precedo_processes_options){.executor = &executor}, &processes);
    if (status == PRECEDO_OK) status = precedo_map(precedo_processes_executor(processes), &ours, results);
    precedo_processes_destroy(processes);
    return status;
}
