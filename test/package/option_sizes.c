/* A program compiled when the option structs were shorter still runs, and the library reads no further than
 * the size that it was given. */
#include <precedo/precedo.h>

#include "support/shortened.h"
#include "support/support.h"

static void run_job(precedo_executor *executor) {
    int token;
    precedo_future *future;
    REQUIRE_OK(precedo_submit_job_sized(executor, SHORTENED(precedo_job, arg, .run = job_echo, .arg = &token),
                                        &future));
    void *result;
    REQUIRE(precedo_future_get(future, &result) == PRECEDO_OK && result == &token);
    REQUIRE(precedo_future_priority(future) == PRECEDO_NORMAL && precedo_future_tag(future) == 0);
    precedo_future_release(future);
}

static int count_item(void *counter, precedo_item *item) {
    return job_count(counter, &item->result);
}

static void run_map(precedo_executor *executor) {
    struct counter items = {0};
    REQUIRE_OK(precedo_map_sized(
        executor, SHORTENED(precedo_map_options, count, .run = count_item, .context = &items, .count = 5),
        NULL));
    REQUIRE(counter_read(&items) == 5);
}

static void time_and_count(precedo_executor *executor) {
    REQUIRE_OK(
        precedo_executor_start_timing_sized(executor, SHORTENED(precedo_timing_options, band_starts, 0)));
    const size_t size = SIZE_UP_TO(precedo_stats, workers);
    void *const stats = at_end_of_memory(&(precedo_stats){0}, size);
    REQUIRE_OK(precedo_executor_stats_sized(executor, stats, size));
    precedo_stats whole = {0};
    memcpy(&whole, stats, size);
    REQUIRE(whole.workers == 3);
}

static bool refuse_cancel(void *counter, bool interrupt) {
    counter_add(counter);
    return interrupt;
}

static void keep_promise(void) {
    struct counter cancels = {0};
    const size_t hooks_size = SIZE_UP_TO(precedo_promise_hooks, cancel);
    const precedo_promise_options options = {
        .hooks = at_end_of_memory(&(precedo_promise_hooks){.cancel = refuse_cancel}, hooks_size),
        .context = &cancels};
    precedo_promise *promise;
    precedo_future *future;
    REQUIRE_OK(precedo_promise_create_sized(&options, sizeof options, hooks_size, &promise, &future));
    REQUIRE(!precedo_future_cancel(future, false) && counter_read(&cancels) == 1);
    precedo_promise_release(promise);
    precedo_future_release(future);

    REQUIRE_OK(precedo_promise_create_sized(SHORTENED(precedo_promise_options, priority, .priority = 7),
                                            hooks_size, &promise, &future));
    REQUIRE(precedo_future_priority(future) == 7);
    precedo_promise_release(promise);
    precedo_future_release(future);
}

static int succeed(void *context, const void *input, size_t size, precedo_bytes **output) {
    (void)context;
    *output = precedo_bytes_create(input, size);
    return 0;
}

static void call_child(void) {
    const size_t executor_size = SIZE_UP_TO(precedo_executor_options, urgent_workers);
    const void *const executor = at_end_of_memory(&(precedo_executor_options){.workers = 1}, executor_size);
    precedo_processes *processes;
    REQUIRE_OK(precedo_processes_create_sized(
        SHORTENED(precedo_processes_options, executor, .executor = executor), executor_size, &processes));
    precedo_future *future;
    REQUIRE_OK(precedo_processes_submit_sized(processes, &(precedo_call){.handler = "succeed"},
                                              SHORTENED(precedo_job, arg, 0), &future));
    REQUIRE_OK(finish(future));
    REQUIRE_OK(precedo_processes_destroy(processes));
}

int main(void) {
    precedo_child_main((const precedo_handler[]){{.name = "succeed", .run = succeed}, {0}});
    precedo_executor *executor;
    REQUIRE_OK(precedo_executor_create_sized(
        SHORTENED(precedo_executor_options, urgent_workers, .workers = 3), &executor));
    run_job(executor);
    run_map(executor);
    time_and_count(executor);
    end_executor(executor);
    keep_promise();
    call_child();
    return 0;
}
