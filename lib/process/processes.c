/* A set of processes: an executor, with a driver for each worker. */
#include <precedo/process.h>

#include <errno.h>
#include <precedo/current.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/sized.h"
#include "core/context.h"
#include "process/call.h"
#include "process/driver.h"
#include "process/processes.h"
#include "process/serve.h"

struct precedo_processes {
    precedo_executor *executor;
    struct child_rules rules;
    precedo_executor_options callers; /* For its callbacks, which ours stand in for. */

    /* The worker that sets the first writes the others, which create reads once the workers have been joined.
     */
    shared_u32 start_failed;
    precedo_status start_status;
    char error[PRECEDO_ERROR_SIZE];
};

static THREAD_LOCAL struct driver *own_driver;

static int fail_start(precedo_processes *processes, precedo_status status, const char *why) {
    if (u32_swap(&processes->start_failed, true, RELAXED)) return -1;
    processes->start_status = status;
    snprintf(processes->error, sizeof processes->error, "%s", why);
    return -1;
}

static void stop_worker(void *context, int worker_index) {
    const precedo_executor_options *const callers = &((const precedo_processes *)context)->callers;
    if (own_driver) driver_dismiss(own_driver);
    free(own_driver);
    own_driver = NULL;
    if (callers->on_worker_stop) callers->on_worker_stop(callers->context, worker_index);
}

/* The caller's hook comes first, so that a worker which it pins has a pinned child. */
static int start_worker(void *context, int worker_index) {
    precedo_processes *const processes = context;
    const precedo_executor_options *const callers = &processes->callers;
    if (callers->on_worker_start && callers->on_worker_start(callers->context, worker_index) != 0)
        return fail_start(processes, PRECEDO_FAILED, "on_worker_start failed");

    own_driver = malloc(sizeof *own_driver);
    if (own_driver && driver_start(own_driver, &processes->rules, worker_index)) return 0;
    const precedo_status status = !own_driver || own_driver->starved ? PRECEDO_NO_RESOURCES : PRECEDO_FAILED;
    const int code = fail_start(processes, status, own_driver ? own_driver->trouble : "out of memory");
    stop_worker(processes, worker_index);
    return code;
}

static void pass_failure_on(void *context, const precedo_failure *failure) {
    const precedo_executor_options *const callers = &((const precedo_processes *)context)->callers;
    callers->on_failure(callers->context, failure);
}

static precedo_status start_executor(precedo_processes *processes) {
    precedo_executor_options ours = processes->callers;
    ours.context = processes;
    ours.on_worker_start = start_worker;
    ours.on_worker_stop = stop_worker;
    if (ours.on_failure) ours.on_failure = pass_failure_on;
    return precedo_executor_create(&ours, &processes->executor);
}

static precedo_status refuse(char *error, precedo_status status, const char *why) {
    if (error) snprintf(error, PRECEDO_ERROR_SIZE, "%s", why);
    return status;
}

static const char *fault_in_options(const precedo_processes_options *options) {
    if (is_stray_child())
        return "this process is a child that has not called precedo_child_main(): call it at the top of main";
    if (!options->program && !child_main_was_called())
        return "call precedo_child_main() at the top of main, or name another program";
    if (options->program && !*options->program) return "the program's name is empty";
    if (options->start_limit < 0) return "start_limit is negative";
    return NULL;
}

static precedo_status start(precedo_processes *processes, const precedo_processes_options *options,
                            size_t executor_size) {
    struct child_rules *const rules = &processes->rules;
    rules->grace = options->grace ? options->grace : PRECEDO_SECONDS(1);
    rules->start_limit = options->start_limit ? options->start_limit : PRECEDO_SECONDS(10);
    rules->recycle_after = options->recycle_after;
    const int error = command_init(&rules->command, options->program, options->arguments);
    if (error) return refuse(options->error, PRECEDO_NO_RESOURCES, strerrordesc_np(error));

    const bool known =
        sized_copy(&processes->callers, sizeof processes->callers, options->executor, executor_size);
    const precedo_status status = known ? start_executor(processes) : PRECEDO_INVALID;
    if (status == PRECEDO_INVALID)
        return refuse(options->error, status, "an executor option is out of range");
    if (status == PRECEDO_NO_RESOURCES) return refuse(options->error, status, "out of memory or threads");
    return status == PRECEDO_OK ? status : refuse(options->error, processes->start_status, processes->error);
}

static void free_processes(precedo_processes *processes) {
    command_free(&processes->rules.command);
    free(processes);
}

precedo_status precedo_processes_create_sized(const precedo_processes_options *options, size_t size,
                                              size_t executor_size, precedo_processes **out) {
    precedo_processes_options ours;
    const bool known = sized_copy(&ours, sizeof ours, options, size);
    if (ours.error) ours.error[0] = '\0';
    if (!out) return refuse(ours.error, PRECEDO_INVALID, "out is NULL");
    *out = NULL;
    const char *const fault = known ? fault_in_options(&ours) : "an option is from a later release";
    if (fault) return refuse(ours.error, PRECEDO_INVALID, fault);

    precedo_processes *const processes = calloc(1, sizeof *processes);
    if (!processes) return refuse(ours.error, PRECEDO_NO_RESOURCES, "out of memory");
    const precedo_status status = start(processes, &ours, executor_size);
    if (status == PRECEDO_OK)
        *out = processes;
    else
        free_processes(processes);
    return status;
}

precedo_executor *precedo_processes_executor(precedo_processes *processes) {
    return processes ? processes->executor : NULL;
}

int run_in_own_child(const precedo_call *call, precedo_bytes **output) {
    const int fault = call_begin(call, output);
    return fault ? fault : driver_run(own_driver, call, output);
}

static int run_in(const void *place, const precedo_call *call, precedo_bytes **output) {
    const precedo_processes *const processes = place;
    if (processes && this_thread.attempt && own_driver && own_driver->rules == &processes->rules)
        return run_in_own_child(call, output);
    if (output) *output = NULL;
    return precedo_fail(EPERM, "only a job of these processes' own executor may run a call in them");
}

int precedo_processes_run(precedo_processes *processes, const precedo_call *call, precedo_bytes **output) {
    return run_in(processes, call, output);
}

precedo_status precedo_processes_submit_sized(precedo_processes *processes, const precedo_call *call,
                                              const precedo_job *job, size_t size, precedo_future **out) {
    const struct venue venue = {precedo_processes_executor(processes), run_in, processes};
    return call_submit(venue, call, job, size, out);
}

precedo_status precedo_processes_destroy(precedo_processes *processes) {
    if (!processes) return PRECEDO_OK;
    const precedo_status status = precedo_executor_destroy(processes->executor);
    if (status == PRECEDO_OK) free_processes(processes);
    return status;
}
