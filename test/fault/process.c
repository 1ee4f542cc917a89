#include <errno.h>
#include <sys/wait.h>

#include "scenario.h"

static const precedo_call hello = {"echo", "hello", 5};

static void call_in_a_thread(void) {
    precedo_executor *const executor = CREATE(.workers = 1);
    precedo_future *future;
    PERSIST(precedo_submit_call(executor, fault_handlers, &hello, NULL, &future));
    expect_echo(future, "hello");
    retire(executor);
}

static bool has_no_child(void) {
    return waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD;
}

static precedo_status try_start(precedo_processes **out) {
    char error[PRECEDO_ERROR_SIZE];
    const precedo_processes_options options = {.executor = &(precedo_executor_options){.workers = 2},
                                               .error = error};
    const precedo_status status = precedo_processes_create(&options, out);
    REQUIRE(status == PRECEDO_OK || (!*out && *error && threads_held() == 0 && has_no_child()));
    return status;
}

static precedo_future *send(precedo_processes *processes, const precedo_call *call) {
    precedo_future *future;
    PERSIST(precedo_processes_submit(processes, call, &(precedo_job){.run_limit = PATIENCE}, &future));
    return future;
}

static void call_and_replace_a_child(void) {
    precedo_processes *processes;
    PERSIST(try_start(&processes));
    expect_echo(send(processes, &hello), "hello");
    expect(send(processes, &(precedo_call){"leave"}), PRECEDO_FAILED);
    expect_echo(send(processes, &hello), "hello");
    REQUIRE_OK(precedo_processes_destroy(processes));
    REQUIRE(has_no_child());
}

/* A map that runs out of memory halfway fails, and is then as good as refused. */
static precedo_status try_map(void) {
    precedo_call calls[] = {hello, hello};
    precedo_map_results *results;
    const precedo_status status =
        precedo_processes_map(NULL, &(precedo_map_options){.inputs = calls, .count = 2}, &results);
    REQUIRE(has_no_child() &&
            (status != PRECEDO_OK || ((precedo_bytes *)results->values[1])->size == hello.size));
    precedo_map_results_free(results);
    return status == PRECEDO_FAILED ? PRECEDO_NO_RESOURCES : status;
}

static void map_over_temporary_children(void) {
    PERSIST(try_map());
}

const struct scenario process_scenarios[] = {
    {"call a handler in a thread", call_in_a_thread, ANY_RESOURCE},
    {"call a child, and replace it", call_and_replace_a_child, ANY_RESOURCE},
    {"map over temporary children", map_over_temporary_children, ANY_RESOURCE},
    {0},
};
