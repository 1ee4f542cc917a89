/** @file
 * Running handlers in child processes, so that a crash, a leak or a hang costs one job and nothing more.
 *
 * A precedo_processes is an executor whose workers each drive one long-lived child. Priorities, futures,
 * retries and limits are therefore the executor's own. Every call may be made from any thread unless it says
 * otherwise.
 *
 * A child has the host's standard output and error, `/dev/null` for input, and no other descriptor of the
 * host's. It dies with the host, however that ends. The library installs no `SIGCHLD` handler and waits for
 * no child but its own.
 */
#ifndef PRECEDO_PROCESS_H
#define PRECEDO_PROCESS_H

#include <precedo/base.h>
#include <precedo/executor.h>
#include <precedo/handler.h>
#include <precedo/job.h>
#include <precedo/map.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A fixed set of child processes, and the executor that feeds them. */
typedef struct precedo_processes precedo_processes;

/** Turns a child into a server of `handlers`. Call it at the top of `main`, before any thread is started.
 *
 * In a process that precedo_processes_create() started, it runs calls one at a time on this thread and then
 * calls `exit`. In any other it returns at once. What comes before it in `main` runs in every child too.
 */
PRECEDO_API void precedo_child_main(const precedo_handler *handlers);

/** How to set the children up. Zero in any field selects its default. Nothing is used after create. */
typedef struct precedo_processes_options {
    /** The executor's options. There is one child for each worker, urgent ones included. It has its worker's
     * nice value and CPU affinity, and its index. The callbacks run in the host. */
    const precedo_executor_options *executor;
    /** The executable, which must call precedo_child_main(). A name without a slash is looked for in `PATH`.
     * Default: this program. */
    const char *program;
    /** What follows the program's name in its `argv`, ending with NULL. Default: nothing. */
    const char *const *arguments;
    /** How long a child has to return after a stop request, or to exit when it is dismissed, before it is
     * killed. Default: 1 second. Negative: no time at all. */
    precedo_duration grace;
    /** How long a new child has to reach precedo_child_main(). Default: 10 seconds. */
    precedo_duration start_limit;
    /** Replaces each child after this many calls, to shed what it has leaked. Default: never. */
    uint64_t recycle_after;
    /** NULL, or PRECEDO_ERROR_SIZE bytes in which create says why it failed. Empty on success. */
    char *error;
} precedo_processes_options;

/** @cond */
PRECEDO_API precedo_status precedo_processes_create_sized(const precedo_processes_options *options,
                                                          size_t size, size_t executor_size,
                                                          precedo_processes **out);
PRECEDO_API precedo_status precedo_processes_submit_sized(precedo_processes *processes,
                                                          const precedo_call *call, const precedo_job *job,
                                                          size_t size, precedo_future **out);
PRECEDO_API precedo_status precedo_processes_submit_map_sized(precedo_processes *processes,
                                                              const precedo_map_options *options, size_t size,
                                                              precedo_future **out);
PRECEDO_API precedo_status precedo_processes_map_sized(precedo_processes *processes,
                                                       const precedo_map_options *options, size_t size,
                                                       precedo_map_results **results);
/** @endcond */

/** Starts the children, and returns once all are ready. They keep the environment and the working directory
 * that the host has now, and so do their replacements.
 *
 * @param options NULL for the defaults.
 * @param out Receives the set, or NULL on failure.
 * @return `PRECEDO_OK`; `PRECEDO_INVALID` for a bad option, or if this program is needed as a child and has
 * not called precedo_child_main(); `PRECEDO_FAILED` if a child did not start or `on_worker_start` failed;
 * `PRECEDO_NO_RESOURCES` for lack of memory, threads, processes or descriptors. A failure leaves nothing
 * behind, and fills `error`.
 */
PRECEDO_MUST_USE static inline precedo_status
precedo_processes_create(const precedo_processes_options *options, precedo_processes **out) {
    return precedo_processes_create_sized(options, sizeof *options, sizeof(precedo_executor_options), out);
}

/** The executor, for pausing, shutdown, statistics, groups and the like. A plain job submitted to it runs in
 * the host, and may use precedo_processes_run(). Only precedo_processes_destroy() may destroy it. */
PRECEDO_API precedo_executor *precedo_processes_executor(precedo_processes *processes);

/** Runs a call in this worker's child and waits for it. Only a job of this set's executor may call it.
 *
 * The call becomes part of that job: it sees the job's attempt and stop request, and sets its progress and
 * its message. It may replace the job's precedo_on_stop() callback with none.
 *
 * A child that has not returned `grace` after a stop request is killed. One that has died is replaced, after
 * a wait that doubles from 1 ms to 256 ms if its predecessors too died without finishing a call.
 *
 * @param processes The set whose worker this is.
 * @param call What to run.
 * @param output Receives bytes to free: never NULL on success, and otherwise what the handler left, if any.
 * @return As precedo_handler_run(); or `PRECEDO_CHILD_DIED`, with a message that names the signal or the exit
 * code; `PRECEDO_NO_CHILD`; or `EPERM` on any other thread.
 */
PRECEDO_API PRECEDO_MUST_USE int precedo_processes_run(precedo_processes *processes, const precedo_call *call,
                                                       precedo_bytes **output);

/** As precedo_submit_call(), but the job does precedo_processes_run(). */
PRECEDO_MUST_USE static inline precedo_status precedo_processes_submit(precedo_processes *processes,
                                                                       const precedo_call *call,
                                                                       const precedo_job *job,
                                                                       precedo_future **out) {
    return precedo_processes_submit_sized(processes, call, job, sizeof *job, out);
}

/** As precedo_submit_map(), but each item's input is a precedo_call, which precedo_processes_run() runs, and
 * each result a precedo_bytes that the results own. The calls are not copied. The hooks run in the host.
 *
 * Leave `run` and `drop_result` NULL. Give `inputs`, whose `input_size` defaults to that of a precedo_call
 * and may be that of a struct that begins with one, or have `next` produce pointers to calls.
 */
PRECEDO_MUST_USE static inline precedo_status precedo_processes_submit_map(precedo_processes *processes,
                                                                           const precedo_map_options *options,
                                                                           precedo_future **out) {
    return precedo_processes_submit_map_sized(processes, options, sizeof *options, out);
}

/** As precedo_map(), for the same kind of map. If `processes` is NULL it uses a temporary set of copies of
 * this program, and may then also return what precedo_processes_create() does. */
PRECEDO_MUST_USE static inline precedo_status precedo_processes_map(precedo_processes *processes,
                                                                    const precedo_map_options *options,
                                                                    precedo_map_results **results) {
    return precedo_processes_map_sized(processes, options, sizeof *options, results);
}

/** Does precedo_executor_destroy(), and returns what that does. With `PRECEDO_OK` every child has exited and
 * the set is freed. */
PRECEDO_API precedo_status precedo_processes_destroy(precedo_processes *processes);

#ifdef __cplusplus
}
#endif

#endif
