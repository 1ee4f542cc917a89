/* Map over processes. */
#include <stdio.h>
#include <stdlib.h>

#include "process/fixture.h"

TestSuite(map, .timeout = 60, .fini = finish);

enum {
    COUNT = 100
};

struct numbered_call {
    precedo_call call;
    char digits[12];
};

static struct numbered_call inputs[COUNT];

static precedo_map_options numbered(const char *handler) {
    for (int i = 0; i < COUNT; i++) {
        snprintf(inputs[i].digits, sizeof inputs[i].digits, "%d", i);
        inputs[i].call = text_call(handler, inputs[i].digits);
    }
    return (precedo_map_options){.inputs = inputs, .input_size = sizeof *inputs, .count = COUNT};
}

static long number_in(const void *result) {
    cr_assert(result);
    return strtol(((const precedo_bytes *)result)->data, NULL, 10);
}

Test(map, a_crash_fails_one_item_and_the_rest_come_in_order) {
    start((precedo_processes_options){.executor = &(precedo_executor_options){.workers = 3}});
    precedo_map_options options = numbered("square_but_13");
    options.keep_going = true;
    precedo_map_results *results = NULL;
    cr_assert_eq(precedo_processes_map(processes, &options, &results), PRECEDO_FAILED);
    cr_assert(results->succeeded == COUNT - 1 && results->failure_count == 1 && !results->values[13]);
    cr_assert(results->failures[0].index == 13 && strstr(results->failures[0].message, "SIGABRT"));
    for (long i = 0; i < COUNT; i++)
        if (i != 13) cr_assert_eq(number_in(results->values[i]), i * i);
    precedo_map_results_free(results);
}

Test(map, each_item_has_its_own_retries) {
    start((precedo_processes_options){0});
    precedo_call calls[] = {text_call("die_until_attempt", "2"), text_call("fail_until_attempt", "3"),
                            text_call("die_until_attempt", "1")};
    precedo_map_results *results = NULL;
    const precedo_map_options options = {.inputs = calls, .count = 3, .retries = 2};
    cr_assert_eq(precedo_processes_map(processes, &options, &results), PRECEDO_OK);
    for (int i = 0; i < 3; i++) cr_assert_eq(number_in(results->values[i]), strtol(calls[i].input, NULL, 10));
    precedo_map_results_free(results);
}

Test(map, each_item_has_its_own_run_limit) {
    start((precedo_processes_options){.grace = PRECEDO_MS(1)});
    precedo_call calls[] = {text_call("hang", ""), text_call("hang", "")};
    precedo_map_results *results = NULL;
    const precedo_map_options options = {
        .inputs = calls, .count = 2, .run_limit = PRECEDO_MS(20), .keep_going = true};
    cr_assert_eq(precedo_processes_map(processes, &options, &results), PRECEDO_OVERRAN);
    cr_assert_eq(results->failure_count, 2);
    precedo_map_results_free(results);
}

static void announce(void *started, precedo_item *item) {
    (void)item;
    *(_Atomic bool *)started = true;
}

Test(map, an_interrupt_ends_a_hung_item) {
    start((precedo_processes_options){.grace = PRECEDO_MS(1)});
    _Atomic bool started = false;
    precedo_map_options options = numbered("hang");
    options.start = announce;
    options.context = (void *)&started;
    precedo_future *future = NULL;
    cr_assert_eq(precedo_processes_submit_map(processes, &options, &future), PRECEDO_OK);
    do cr_assert_eq(precedo_future_get_for(future, PRECEDO_MS(5), NULL), PRECEDO_TIMEOUT);
    while (!started);
    cr_assert_eq(precedo_future_cancel_and_wait(future, NULL), PRECEDO_CANCELLED);
    precedo_future_release(future);
}

static void submit_urgent_after_tenth(void *future, precedo_item *item) {
    if (item->index == 9)
        *(precedo_future **)future = submit("count_calls", "", (precedo_job){.priority = -1});
}

Test(map, an_urgent_call_overtakes_between_items) {
    start((precedo_processes_options){0});
    precedo_future *urgent = NULL;
    precedo_map_options options = numbered("count_calls");
    options.finish = submit_urgent_after_tenth;
    options.context = &urgent;
    cr_assert_eq(precedo_processes_map(processes, &options, NULL), PRECEDO_OK);
    cr_assert_eq(number_from(urgent, PRECEDO_OK), 11);
}

static int produce(void *produced, void **input, bool *end) {
    size_t *const count = produced;
    *end = *count == COUNT;
    if (!*end) *input = &inputs[(*count)++].call;
    return 0;
}

Test(map, a_producer_may_supply_the_calls) {
    start((precedo_processes_options){.executor = &(precedo_executor_options){.workers = 2},
                                      .recycle_after = 30});
    numbered("echo");
    size_t produced = 0;
    precedo_map_results *results = NULL;
    const precedo_map_options options = {.next = produce, .context = &produced};
    cr_assert_eq(precedo_processes_map(processes, &options, &results), PRECEDO_OK);
    cr_assert_eq(results->count, COUNT);
    for (long i = 0; i < COUNT; i++) cr_assert_eq(number_in(results->values[i]), i);
    precedo_map_results_free(results);
}

Test(map, options_that_describe_no_calls_are_refused) {
    start((precedo_processes_options){0});
    const precedo_map_options bad[] = {
        {.count = 1}, {.count = 1, .inputs = inputs, .input_size = 1}, {.drop_result = free}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        cr_assert_eq(precedo_processes_map(processes, &bad[i], NULL), PRECEDO_INVALID);
        cr_assert_eq(precedo_processes_submit_map(processes, &bad[i], NULL), PRECEDO_INVALID);
    }
    cr_assert_eq(precedo_processes_map(processes, NULL, NULL), PRECEDO_INVALID);
    cr_assert_eq(precedo_processes_map(processes, &(precedo_map_options){0}, NULL), PRECEDO_OK);
}
