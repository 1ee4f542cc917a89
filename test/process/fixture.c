#include "process/fixture.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

precedo_processes *processes;

void start(precedo_processes_options options) {
    static const precedo_executor_options one_worker = {.workers = 1};
    char error[PRECEDO_ERROR_SIZE] = "stale";
    if (!options.executor) options.executor = &one_worker;
    if (!options.program) options.program = TEST_PROGRAM;
    if (!options.grace) options.grace = PRECEDO_SECONDS(60); /* No load makes a willing child too slow. */
    options.error = error;
    cr_assert_eq(precedo_processes_create(&options, &processes), PRECEDO_OK, "%s", error);
    cr_assert_str_empty(error);
}

void assert_no_children(void) {
    cr_assert(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

void finish(void) {
    cr_assert_eq(precedo_processes_destroy(processes), PRECEDO_OK);
    processes = NULL;
    assert_no_children();
}

precedo_call text_call(const char *handler, const char *input) {
    return (precedo_call){.handler = handler, .input = input, .size = strlen(input)};
}

precedo_future *submit(const char *handler, const char *input, precedo_job job) {
    precedo_future *future = NULL;
    const precedo_call call = text_call(handler, input);
    cr_assert_eq(precedo_processes_submit(processes, &call, &job, &future), PRECEDO_OK);
    return future;
}

static const char *text_from(precedo_future *future, precedo_status expected) {
    void *result = NULL;
    const precedo_status status = precedo_future_get(future, &result);
    cr_assert_eq(status, expected, "%s: %s", precedo_status_string(status), precedo_future_message(future));
    const precedo_bytes *const output = result;
    cr_assert(output && strlen(output->data) == output->size);
    return output->data;
}

long number_from(precedo_future *future, precedo_status expected) {
    const long number = strtol(text_from(future, expected), NULL, 10);
    precedo_future_release(future);
    return number;
}

void assert_output(precedo_future *future, precedo_status expected, const char *text) {
    cr_assert_str_eq(text_from(future, expected), text);
    precedo_future_release(future);
}

void assert_failure(precedo_future *future, int code, const char *part_of_message) {
    cr_assert_eq(precedo_future_get(future, NULL), PRECEDO_FAILED);
    const char *const message = precedo_future_message(future);
    cr_assert_eq(precedo_future_error(future), code, "%d: %s", precedo_future_error(future), message);
    cr_assert(strstr(message, part_of_message), "\"%s\" lacks \"%s\"", message, part_of_message);
    precedo_future_release(future);
}

long ask(const char *handler, const char *input) {
    return number_from(submit(handler, input, (precedo_job){0}), PRECEDO_OK);
}

precedo_future *once_under_way(precedo_future *future) {
    while (precedo_future_progress(future) != UNDER_WAY)
        cr_assert_eq(precedo_future_get_for(future, PRECEDO_MS(1), NULL), PRECEDO_TIMEOUT);
    return future;
}

void await_gone(pid_t pid) {
    while (kill(pid, 0) == 0) usleep(1000);
}
