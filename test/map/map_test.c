/* A map's inputs, results, hooks and ways to end. */
#include <criterion/criterion.h>
#include <errno.h>

#include "items.h"

static int square(void *unused, precedo_item *item) {
    (void)unused;
    const size_t number = *(const unsigned short *)item->input;
    item->result = boxed(number * number);
    return 0;
}

Test(map, results_come_in_input_order) {
    static unsigned short numbers[5000];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) numbers[i] = (unsigned short)(i * 7);
    for (int in_order = 0; in_order < 2; in_order++) {
        const precedo_map_options options = {.run = square,
                                             .inputs = numbers,
                                             .input_size = sizeof *numbers,
                                             .count = COUNT_OF(numbers),
                                             .concurrency = 3,
                                             .start_in_order = in_order,
                                             .drop_result = drop_box};
        precedo_map_results *results = NULL;
        cr_assert_eq(precedo_map(NULL, &options, &results), PRECEDO_OK);
        cr_assert_eq(results->count, COUNT_OF(numbers));
        cr_assert_eq(results->succeeded, COUNT_OF(numbers));
        cr_assert_eq(results->stopped_at, PRECEDO_NO_ITEM);
        cr_assert_eq(results->failure_count, 0);
        for (size_t i = 0; i < results->count; i++) REQUIRE(unboxed(results->values[i]) == i * i * 49);
        precedo_map_results_free(results);
        cr_assert_eq(boxes_left(), 0);
    }
}

static void count_as_finished(void *tally) {
    counter_add(&((struct tally *)tally)->finished);
}

Test(map, an_empty_map_has_empty_results) {
    struct tally tally = {0};
    precedo_map_results *results = NULL;
    const precedo_map_options options = {
        .run = item_count, .context = &tally, .drop_context = count_as_finished};
    cr_assert_eq(precedo_map(NULL, &options, &results), PRECEDO_OK);
    cr_assert_eq(results->count, 0);
    cr_assert_null(results->values);
    cr_assert_eq(counter_read(&tally.ran), 0);
    cr_assert_eq(counter_read(&tally.finished), 1);
    precedo_map_results_free(results);
}

/* Produces boxed numbers below `count`. */
struct source {
    struct tally tally; /* First, so that a source is also a tally. */
    size_t count;
    size_t next;
    size_t fails_at; /* Unless 0. */
    size_t waits_at; /* Unless 0: at the gate. */
};

static int produce(void *context, void **input, bool *end) {
    struct source *source = context;
    if (source->next && source->next == source->fails_at) return precedo_fail(EIO, "unreadable");
    if (source->next && source->next == source->waits_at) gate_pass(&source->tally.gate);
    REQUIRE(source->next <= source->count);
    *end = source->next == source->count;
    if (!*end) *input = boxed(source->next);
    source->next++;
    return 0;
}

static int copy_input(void *tally, precedo_item *item) {
    REQUIRE(unboxed(item->input) == item->index);
    return item_count(tally, item);
}

#define FROM_SOURCE(source)                                                                                  \
    .next = produce, .context = (source), .drop_input = drop_box, .drop_result = drop_box

Test(map, bad_options_are_refused_and_nothing_is_called) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    int number = 0;
    const precedo_map_options bad[] = {
        {.count = 1},
        {.run = item_count, .count = 1, .inputs = &number},
        {.run = item_count, .count = 1, .input_size = sizeof number},
        {.run = item_count, .inputs = &number, .input_size = sizeof number, .next = produce},
        {.run = item_count, .count = 1, .retry_jitter = 2, .drop_context = count_as_finished},
        {.run = item_count, .count = 1, .progress_fd = -1},
    };
    precedo_future *future = NULL;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_assert_eq(precedo_submit_map(executor, &bad[i], &future), PRECEDO_INVALID, "case %zu", i);
    cr_assert_eq(precedo_map(executor, NULL, NULL), PRECEDO_INVALID);
    cr_assert_eq(precedo_submit_map(NULL, &(precedo_map_options){.run = item_count}, NULL), PRECEDO_INVALID);
    const precedo_map_options vast = {.run = item_count, .count = SIZE_MAX};
    cr_assert_eq(precedo_submit_map(executor, &vast, &future), PRECEDO_NO_RESOURCES);
    cr_assert_null(future);
    end_executor(executor);
}

Test(map, a_producer_of_unknown_length) {
    precedo_executor *executor = EXECUTOR(.workers = 4);
    static const size_t counts[] = {0, 1, 16, 5000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        struct source source = {.count = counts[i]};
        precedo_future *map = MAP(executor, .run = copy_input, FROM_SOURCE(&source));
        const precedo_map_results *results = results_of(map, PRECEDO_OK);
        cr_assert_eq(results->count, counts[i]);
        cr_assert_eq(boxes_left(), counts[i]);
        for (size_t index = 0; index < counts[i]; index++) REQUIRE(unboxed(results->values[index]) == index);
        precedo_future_release(map);
        AWAIT(boxes_left() == 0);
    }
    end_executor(executor);
}

static int item_at_gate(void *tally, precedo_item *item) {
    return index_at_gate(tally, item->index);
}

Test(map, reads_no_further_than_its_concurrency) {
    precedo_executor *executor = EXECUTOR(.workers = 4);
    struct source source = {.count = SIZE_MAX};
    precedo_future *map = MAP(executor, .run = item_at_gate, .concurrency = 3, FROM_SOURCE(&source));
    gate_await_arrivals(&source.tally.gate, 3);
    cr_assert_eq(finish(submit(executor, PRECEDO_BATCH, job_echo, NULL)), PRECEDO_OK);
    cr_assert(precedo_future_cancel(map, true));
    gate_open(&source.tally.gate);
    cr_assert_eq(results_of(map, PRECEDO_CANCELLED)->count, 3);
    cr_assert_eq(source.next, 3);
    cr_assert_eq(boxes_left(), 0);
    precedo_future_release(map);
    end_executor(executor);
}

static int wait_for_two_more(void *context, precedo_item *item) {
    struct tally *tally = context;
    if (item->index >= 5) counter_add(&tally->finished);
    if (item->index >= 5) counter_await(&tally->finished, 3);
    return 0;
}

Test(map, a_blocked_producer_holds_one_worker_and_the_others_come_back) {
    precedo_executor *executor = EXECUTOR(.workers = 3);
    struct source source = {.count = 8, .waits_at = 5};
    precedo_future *map = MAP(executor, .run = wait_for_two_more, FROM_SOURCE(&source));
    gate_await_arrivals(&source.tally.gate, 1);
    struct gate others = {0};
    hold_workers(executor, &others, 2);
    gate_open(&others);
    gate_open(&source.tally.gate);
    cr_assert_eq(finish(map), PRECEDO_OK);
    end_executor(executor);
}

Test(map, a_failing_producer_fails_the_map) {
    struct source source = {.count = 100, .fails_at = 10};
    precedo_map_results *results = NULL;
    const precedo_map_options options = {.run = copy_input, .keep_going = true, FROM_SOURCE(&source)};
    cr_assert_eq(precedo_map(NULL, &options, &results), PRECEDO_FAILED);
    cr_assert_eq(results->count, 10);
    cr_assert_eq(results->failure_count, 1);
    cr_assert_eq(results->failures[0].index, 10);
    cr_assert_eq(results->failures[0].code, EIO);
    cr_assert_str_eq(results->failures[0].message, "unreadable");
    precedo_map_results_free(results);
    cr_assert_eq(boxes_left(), 0);
}

struct hooks {
    struct tally tally;
    atomic_bool inside;
    size_t started, finished; /* Plain, as hooks never overlap. */
};

static void start_alone(void *context, precedo_item *item) {
    struct hooks *hooks = context;
    REQUIRE(!atomic_exchange(&hooks->inside, true) && item->attempts == 0);
    hooks->started++;
    hooks->inside = false;
}

static void finish_alone_and_in_order(void *context, precedo_item *item) {
    struct hooks *hooks = context;
    REQUIRE(!atomic_exchange(&hooks->inside, true) && item->index == hooks->finished++);
    REQUIRE(item->status == PRECEDO_OK && unboxed(item->result) == item->index);
    if (item->index % 2) {
        drop_box(item->result);
        item->result = NULL;
    }
    hooks->inside = false;
}

#define WITH_HOOKS(hooks)                                                                                    \
    .context = (hooks), .start = start_alone, .finish = finish_alone_and_in_order, .finish_in_order = true,  \
    .drop_result = drop_box

Test(map, hooks_take_turns_and_finish_keeps_order) {
    precedo_executor *executor = EXECUTOR(.workers = 4);
    for (size_t window = 0; window < 4; window++) {
        struct hooks hooks = {0};
        const precedo_map_options options = {
            .run = item_count, .count = 3000, .window = window, WITH_HOOKS(&hooks)};
        cr_assert_eq(precedo_map(executor, &options, NULL), PRECEDO_OK);
        cr_assert_eq(hooks.started, 3000);
        cr_assert_eq(hooks.finished, 3000);
        cr_assert_eq(boxes_left(), 0);
    }
    end_executor(executor);
}

struct own_or_other {
    struct tally tally;
    precedo_future *futures[2];
};

static void wait_for_own_map_or_other(void *context, precedo_item *item) {
    struct own_or_other *const both = context;
    size_t winner = 0;
    if (item->index > 0) return;
    REQUIRE_OK(precedo_wait_any(both->futures, 2, PRECEDO_FOREVER, &winner));
    REQUIRE(winner == 1);
}

/* A second runner is queued, and would need the hooks' lock if the wait ran it. */
Test(map, a_hook_that_waits_for_any_does_not_run_its_own_map) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct own_or_other both = {0};
    hold_workers(executor, &both.tally.gate, 1);
    precedo_executor_pause(executor);
    both.futures[0] = MAP(executor, .run = item_count, .count = 4, .context = &both,
                          .finish = wait_for_own_map_or_other, .drop_result = drop_box);
    both.futures[1] = SUBMIT(executor, .run = job_echo, .priority = PRECEDO_BATCH, .delay = PRECEDO_MS(50));
    precedo_executor_resume(executor);
    cr_assert_eq(precedo_future_get_for(both.futures[0], PATIENCE, NULL), PRECEDO_OK);
    gate_open(&both.tally.gate);
    for (size_t i = 0; i < 2; i++) precedo_future_release(both.futures[i]);
    end_executor(executor);
}

static int first_is_slow(void *context, precedo_item *item) {
    if (item->index == 0) gate_pass(&((struct tally *)context)->gate);
    return item_count(context, item);
}

Test(map, a_full_window_holds_no_worker) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct hooks hooks = {0};
    precedo_future *map = MAP(executor, .run = first_is_slow, .count = 100, .window = 10, WITH_HOOKS(&hooks));
    counter_await(&hooks.tally.ran, 9);
    cr_assert_eq(finish(submit(executor, PRECEDO_BATCH, job_echo, NULL)), PRECEDO_OK);
    cr_assert_eq(counter_read(&hooks.tally.ran), 9);
    cr_assert_float_eq(precedo_future_progress(map), 0.09, 1e-9);
    gate_open(&hooks.tally.gate);
    cr_assert_eq(finish(map), PRECEDO_OK);
    cr_assert_eq(hooks.finished, 100);
    end_executor(executor);
}

static int stop_from_777(void *tally, precedo_item *item) {
    item->stop = item->index >= 777;
    return index_count(tally, item->index);
}

Test(map, stop_finds_the_first_match_without_failing) {
    precedo_executor *executor = EXECUTOR(.workers = 4);
    for (int in_order = 0; in_order < 2; in_order++) {
        struct tally tally = {0};
        precedo_future *map = MAP(executor, .run = stop_from_777, .context = &tally, .count = SIZE_MAX,
                                  .start_in_order = in_order, .discard_results = true);
        const precedo_map_results *results = results_of(map, PRECEDO_OK);
        cr_assert(in_order ? results->stopped_at == 777 : results->stopped_at != PRECEDO_NO_ITEM);
        cr_assert_leq(counter_read(&tally.ran), 777 + 4);
        cr_assert_eq(results->succeeded, counter_read(&tally.ran));
        cr_assert_null(results->values);
        precedo_future_release(map);
    }
    end_executor(executor);
}

static int fail_every_tenth(void *tally, precedo_item *item) {
    if (item->index % 10 != 3) return item_count(tally, item);
    return precedo_fail((int)item->index, "no %zu", item->index);
}

Test(map, keep_going_reports_each_failure_by_index) {
    precedo_executor *executor = EXECUTOR(.workers = 3);
    struct tally tally = {0};
    precedo_future *map = MAP(executor, .run = fail_every_tenth, .context = &tally, .count = 1000,
                              .keep_going = true, .drop_result = drop_box, .label = "tenths", .tag = 9);
    const precedo_map_results *results = results_of(map, PRECEDO_FAILED);
    cr_assert_eq(results->succeeded, 900);
    cr_assert_eq(results->failure_count, 100);
    for (size_t i = 0; i < 100; i++) {
        cr_assert_eq(results->failures[i].index, i * 10 + 3);
        cr_assert_eq(results->failures[i].code, (int)i * 10 + 3);
        cr_assert_null(results->values[i * 10 + 3]);
    }
    cr_assert_str_eq(results->failures[99].message, "no 993");
    cr_assert_str_eq(precedo_future_message(map), "no 3");
    cr_assert_str_eq(precedo_future_label(map), "tenths");
    cr_assert_eq(precedo_future_tag(map), 9);
    precedo_future_release(map);
    end_executor(executor);
    cr_assert_eq(boxes_left(), 0);
}

Test(map, by_default_the_first_failure_ends_it) {
    struct tally tally = {0};
    precedo_map_results *results = NULL;
    const precedo_map_options options = {.run = fail_every_tenth,
                                         .context = &tally,
                                         .count = 1000,
                                         .concurrency = 1,
                                         .finish = finish_count,
                                         .drop_result = drop_box};
    cr_assert_eq(precedo_map(NULL, &options, &results), PRECEDO_FAILED);
    cr_assert_eq(results->succeeded, 3);
    cr_assert_eq(counter_read(&tally.finished), 4);
    cr_assert_eq(unboxed(results->values[2]), 2);
    cr_assert_null(results->values[4]);
    precedo_map_results_free(results);
}

Test(map, a_map_that_nobody_holds_drops_its_results) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct tally tally = {0};
    const precedo_map_options options = {.run = item_count,
                                         .context = &tally,
                                         .count = 100,
                                         .drop_result = drop_box,
                                         .drop_context = count_as_finished};
    cr_assert_eq(precedo_submit_map(executor, &options, NULL), PRECEDO_OK);
    end_executor(executor);
    cr_assert_eq(counter_read(&tally.ran), 100);
    cr_assert_eq(counter_read(&tally.finished), 1);
    cr_assert_eq(boxes_left(), 0);
}
