#include "scenario.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool must_repeat(const char *file, int line, precedo_status status, bool is_repeat) {
    if (status == PRECEDO_OK) return false;
    if (status != PRECEDO_NO_RESOURCES || !faults_struck() || is_repeat)
        require_failed(file, line, "%s gave '%s'", is_repeat ? "the repeat" : "the call",
                       precedo_status_string(status));
    faults_end();
    return true;
}

static precedo_status try_create(const precedo_executor_options *options, precedo_executor **out) {
    const unsigned threads = threads_held();
    *out = (void *)out;
    const precedo_status status = precedo_executor_create(options, out);
    REQUIRE(status == PRECEDO_OK || (!*out && threads_held() == threads));
    return status;
}

precedo_executor *create_persistently(const precedo_executor_options *options) {
    precedo_executor *executor;
    PERSIST(try_create(options, &executor));
    return executor;
}

static precedo_status try_submit(precedo_executor *executor, const precedo_job *job, precedo_future **out) {
    *out = (void *)out;
    const precedo_status status = precedo_submit_job(executor, job, out);
    REQUIRE(status == PRECEDO_OK || !*out);
    return status;
}

precedo_future *submit_persistently(precedo_executor *executor, const precedo_job *job) {
    precedo_future *future;
    PERSIST(try_submit(executor, job, &future));
    return future;
}

void expect(precedo_future *future, precedo_status status) {
    REQUIRE_STATUS(finish(future), status);
}

void retire(precedo_executor *executor) {
    precedo_future *future;
    PERSIST(precedo_submit(executor, PRECEDO_NORMAL, job_echo, NULL, &future));
    expect(future, PRECEDO_OK);
    end_executor(executor);
}

bool says_or_lost(const char *actual, const char *text) {
    return strcmp(actual, text) == 0 || (!*actual && faults_struck());
}

static int echo(void *context, const void *input, size_t size, precedo_bytes **output) {
    (void)context;
    *output = precedo_bytes_format("%.*s", (int)size, (const char *)input);
    return *output ? 0 : ENOMEM;
}

static int leave(void *context, const void *input, size_t size, precedo_bytes **output) {
    _exit(echo(context, input, size, output));
}

const precedo_handler fault_handlers[] = {{"echo", echo}, {"leave", leave}, {0}};

void expect_echo(precedo_future *future, const char *text) {
    void *output = NULL;
    const precedo_status status = precedo_future_get_for(future, PATIENCE, &output);
    const int code = precedo_future_error(future);
    if (status == PRECEDO_OK)
        REQUIRE(strcmp(((precedo_bytes *)output)->data, text) == 0);
    else if (!faults_struck() || (code != ENOMEM && code != PRECEDO_NO_CHILD))
        require_failed(__FILE__, __LINE__, "%s: %s", precedo_status_string(status),
                       precedo_future_message(future));
    precedo_future_release(future);
}
