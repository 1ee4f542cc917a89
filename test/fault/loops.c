#include <errno.h>

#include "scenario.h"

enum {
    ITEMS = 24
};

static struct counter items_run, inputs_made, inputs_dropped, results_made, results_dropped, contexts_dropped;
static struct counter items_started, items_finished;

static int count_item(void *context, size_t index) {
    (void)index;
    counter_add(context);
    return 0;
}

/* A loop that is refused has run nothing. */
static precedo_status try_for_each(precedo_executor *executor) {
    struct counter runs = {0};
    const precedo_status status = precedo_for_each(executor, -1, ITEMS, count_item, &runs, NULL);
    REQUIRE(status == PRECEDO_OK ? counter_read(&runs) == ITEMS : counter_read(&runs) == 0);
    return status;
}

static int loop_inside(void *executor, void **result) {
    (void)result;
    PERSIST(try_for_each(executor));
    return 0;
}

static void loop_from_the_host_and_from_a_job(void) {
    precedo_executor *const executor = CREATE(.workers = 1);
    PERSIST(try_for_each(executor));
    expect(ACCEPTED(executor, loop_inside, executor), PRECEDO_OK);
    retire(executor);
}

static void loop_on_a_temporary_executor(void) {
    PERSIST(try_for_each(NULL));
}

/* One item in eight fails for good, and one more at its first attempt. */
static int map_item(void *context, precedo_item *item) {
    (void)context;
    counter_add(&items_run);
    counter_add(&results_made);
    item->result = &results_dropped;
    const bool fails = item->index % 8 == 7 || (item->index % 8 == 3 && precedo_attempt() == 1);
    return fails ? precedo_fail(EDOM, "failed") : 0;
}

static int produce(void *context, void **input, bool *end) {
    (void)context;
    *end = counter_read(&inputs_made) == ITEMS;
    if (*end) return 0;
    counter_add(&inputs_made);
    *input = &inputs_dropped;
    return 0;
}

static void start_item(void *context, precedo_item *item) {
    (void)context;
    (void)item;
    counter_add(&items_started);
}

static void finish_item(void *context, precedo_item *item) {
    (void)context;
    REQUIRE(item->status != PRECEDO_FAILED || says_or_lost(item->message, "failed"));
    counter_add(&items_finished);
}

static void check_results(const precedo_map_results *results, size_t failures) {
    REQUIRE(results->count == ITEMS && results->failure_count == failures &&
            results->succeeded == ITEMS - failures);
    for (size_t i = 0; i < failures; i++) REQUIRE(says_or_lost(results->failures[i].message, "failed"));
}

/* A map that runs out of memory on the way fails with ENOMEM, and still cleans up after every item. */
static void run_map(precedo_map_options options, size_t failures) {
    options.run = map_item;
    options.keep_going = true;
    options.label = "map";
    options.context = &contexts_dropped;
    options.drop_context = options.drop_result = count_call;
    precedo_executor *const executor = CREATE(.workers = 2, .urgent_workers = 1);
    precedo_future *future;
    PERSIST(precedo_submit_map(executor, &options, &future));
    void *results;
    REQUIRE_STATUS(precedo_future_get(future, &results), PRECEDO_FAILED);
    if (precedo_future_error(future) == EDOM)
        check_results(results, failures);
    else
        REQUIRE(precedo_future_error(future) == ENOMEM && faults_struck());
    precedo_future_release(future);
    retire(executor);
    REQUIRE(counter_read(&results_dropped) == counter_read(&results_made) &&
            counter_read(&contexts_dropped) == 1);
    REQUIRE(counter_read(&inputs_dropped) == counter_read(&inputs_made));
    REQUIRE(counter_read(&items_finished) == counter_read(&items_started));
}

static void map_an_array(void) {
    run_map((precedo_map_options){.count = ITEMS, .priority = -1, .progress_bar = "map"}, ITEMS / 4);
}

static void map_a_stream_with_hooks_and_retries(void) {
    run_map((precedo_map_options){.next = produce,
                                  .drop_input = count_call,
                                  .start = start_item,
                                  .finish = finish_item,
                                  .finish_in_order = true,
                                  .retries = 1,
                                  .retry_delay = 1000,
                                  .run_limit = PATIENCE},
            ITEMS / 8);
}

static precedo_status try_blocking_map(void) {
    precedo_map_results *results;
    const precedo_status status =
        precedo_map(NULL, &(precedo_map_options){map_item, .count = 3, .concurrency = 2}, &results);
    REQUIRE(status == PRECEDO_OK ? results->succeeded == 3 : !results && counter_read(&items_run) == 0);
    precedo_map_results_free(results);
    return status;
}

static void map_on_a_temporary_executor(void) {
    PERSIST(try_blocking_map());
}

const struct scenario loop_scenarios[] = {
    {"loop from the host and from a job", loop_from_the_host_and_from_a_job, ANY_RESOURCE},
    {"loop on a temporary executor", loop_on_a_temporary_executor, ANY_RESOURCE},
    {"map an array", map_an_array, ANY_RESOURCE},
    {"map a stream with hooks and retries", map_a_stream_with_hooks_and_retries, ANY_RESOURCE},
    {"map on a temporary executor", map_on_a_temporary_executor, ANY_RESOURCE},
    {0},
};
