/* Retries, run limits and yields, for each item of a map. */
#include <criterion/criterion.h>

#include "items.h"

#define AN_HOUR PRECEDO_SECONDS(3600)

/* Item N needs N % 4 retries. */
static int succeed_in_time(void *tally, precedo_item *item) {
    REQUIRE(precedo_attempt() == item->attempts && !item->result);
    item_count(tally, item);
    return item->attempts > item->index % 4 ? 0 : precedo_fail(1, "attempt %u", item->attempts);
}

Test(attempts, each_item_has_retries_of_its_own) {
    for (unsigned workers = 1; workers <= 3; workers++) {
        struct tally tally = {0};
        precedo_executor *executor = EXECUTOR(.workers = workers);
        precedo_future *map = MAP(executor, .run = succeed_in_time, .context = &tally, .count = 400,
                                  .retries = 2, .retry_delay = PRECEDO_US(100 * (workers - 1)),
                                  .keep_going = true, .finish = finish_count, .drop_result = drop_box);
        const precedo_map_results *results = results_of(map, PRECEDO_FAILED);
        cr_assert_eq(counter_read(&tally.ran), 100 * (1 + 2 + 3 + 3));
        cr_assert_eq(counter_read(&tally.finished), 400);
        cr_assert_eq(results->failure_count, 100);
        cr_assert_eq(results->failures[0].attempts, 3);
        cr_assert_str_eq(results->failures[0].message, "attempt 3");
        precedo_future_release(map);
        end_executor(executor);
        cr_assert_eq(boxes_left(), 0);
    }
}

static int only_the_first_fails(void *tally, precedo_item *item) {
    index_count(tally, item->index);
    return item->index == 0;
}

Test(attempts, backing_off_holds_no_worker_and_counts_as_queued) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct tally tally = {0};
    precedo_future *map = MAP(executor, .run = only_the_first_fails, .context = &tally, .count = 200,
                              .retries = 1, .retry_delay = AN_HOUR, .finish = finish_count);
    counter_await(&tally.finished, 199);
    cr_assert_eq(finish(submit(executor, PRECEDO_BATCH, job_echo, NULL)), PRECEDO_OK);
    cr_assert(precedo_future_cancel(map, false));
    cr_assert(precedo_future_is_cancelled(map));
    cr_assert_eq(counter_read(&tally.finished), 200);
    cr_assert_eq(counter_read(&tally.cancelled), 1);
    precedo_future_release(map);
    end_executor(executor);
}

static int stop_once_retried(void *unused, precedo_item *item) {
    (void)unused;
    item->stop = item->attempts == 2;
    return item->index == 0 && !item->stop;
}

Test(attempts, a_retry_does_not_wait_for_the_items_to_run_out) {
    const precedo_map_options options = {.run = stop_once_retried,
                                         .count = SIZE_MAX,
                                         .retries = 1,
                                         .retry_delay = PRECEDO_MS(1),
                                         .discard_results = true};
    precedo_executor *executor = EXECUTOR(.workers = 1);
    precedo_future *map = start_map(executor, &options);
    cr_assert_eq(results_of(map, PRECEDO_OK)->stopped_at, 0);
    precedo_future_release(map);
    end_executor(executor);
}

static int fail_with_index(void *unused, precedo_item *item) {
    (void)unused;
    return (int)item->index + 1;
}

static bool retry_code_one(void *unused, const precedo_item *item) {
    (void)unused;
    return item->status == PRECEDO_FAILED && item->code == 1;
}

Test(attempts, a_failure_does_not_wait_for_another_item_to_retry) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct tally tally = {0};
    precedo_future *map = MAP(executor, .run = fail_with_index, .context = &tally, .count = 100, .retries = 1,
                              .retry_delay = AN_HOUR, .retry_if = retry_code_one, .finish = finish_count,
                              .finish_in_order = true);
    cr_assert_eq(results_of(map, PRECEDO_FAILED)->failure_count, 1);
    cr_assert_eq(precedo_future_error(map), 2);
    cr_assert_eq(counter_read(&tally.finished), 2);
    cr_assert_eq(counter_read(&tally.cancelled), 1);
    precedo_future_release(map);
    end_executor(executor);
}

struct own_map {
    struct tally tally;
    precedo_future *future;
};

static void cancel_own_map(void *context, precedo_item *item) {
    finish_count(context, item);
    precedo_future_cancel(((struct own_map *)context)->future, true);
}

Test(attempts, a_hook_may_cancel_its_map_while_an_item_backs_off) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct own_map own = {0};
    const precedo_map_options options = {.run = only_the_first_fails,
                                         .context = &own,
                                         .count = 100,
                                         .retries = 1,
                                         .retry_delay = AN_HOUR,
                                         .finish = cancel_own_map};
    REQUIRE_OK(precedo_submit_map(executor, &options, &own.future));
    cr_assert_eq(results_of(own.future, PRECEDO_CANCELLED)->succeeded, 1);
    cr_assert_eq(counter_read(&own.tally.finished), 2);
    precedo_future_release(own.future);
    end_executor(executor);
}

Test(attempts, drain_cancels_a_map_that_would_back_off_for_ever) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    precedo_future *map =
        MAP(executor, .run = fail_with_index, .count = 100, .retries = 1, .retry_delay = PRECEDO_FOREVER);
    end_executor(executor);
    cr_assert_eq(finish(map), PRECEDO_CANCELLED);
}

static int hang_until_stopped(void *context, precedo_item *item) {
    struct tally *tally = context;
    precedo_on_stop(count_call, &tally->cancelled);
    return index_until_stopped(tally, item->index);
}

static bool retry_anything(void *unused, const precedo_item *item) {
    (void)unused;
    return item->status == PRECEDO_OVERRAN;
}

Test(attempts, each_attempt_has_a_run_limit_and_overruns_retry_on_request) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    for (unsigned attempts = 1; attempts <= 2; attempts++) {
        struct tally tally = {0};
        precedo_future *map = MAP(executor, .run = hang_until_stopped, .context = &tally, .count = 5,
                                  .retries = 1, .retry_if = attempts == 2 ? retry_anything : NULL,
                                  .run_limit = PRECEDO_MS(5), .keep_going = true);
        const precedo_map_results *results = results_of(map, PRECEDO_OVERRAN);
        cr_assert_eq(results->failure_count, 5);
        cr_assert_eq(results->failures[4].status, PRECEDO_OVERRAN);
        cr_assert_eq(results->failures[4].attempts, attempts);
        cr_assert_eq(counter_read(&tally.cancelled), 5 * attempts);
        precedo_future_release(map);
    }
    end_executor(executor);
}

#define LIMIT PRECEDO_MS(400)

static int only_the_first_hangs(void *unused, precedo_item *item) {
    (void)unused;
    return item->index == 0 ? (int)precedo_sleep(PATIENCE) : precedo_stop_requested();
}

static void dawdle(void *unused, precedo_item *item) {
    (void)unused;
    if (item->index == 1) let_pass(LIMIT);
}

Test(attempts, neither_an_earlier_overrun_nor_a_hook_counts_against_an_item) {
    precedo_map_results *results = NULL;
    const precedo_map_options options = {.run = only_the_first_hangs,
                                         .start = dawdle,
                                         .count = 3,
                                         .concurrency = 1,
                                         .run_limit = LIMIT,
                                         .keep_going = true};
    cr_assert_eq(precedo_map(NULL, &options, &results), PRECEDO_OVERRAN);
    cr_assert_eq(results->succeeded, 2);
    precedo_map_results_free(results);
}

static int yield_for_ever(void *tally, precedo_item *item) {
    REQUIRE(item->attempts == 1 && !item->result);
    item_count(tally, item);
    return precedo_yield();
}

Test(attempts, yields_share_one_attempt_and_its_limit) {
    struct tally tally = {0};
    const precedo_map_options options = {.run = yield_for_ever,
                                         .context = &tally,
                                         .count = 1,
                                         .run_limit = PRECEDO_MS(1),
                                         .drop_result = drop_box};
    cr_assert_eq(precedo_map(NULL, &options, NULL), PRECEDO_OVERRAN);
    cr_assert_eq(boxes_left(), 0);
}

static int run_map_with_retries(void *executor, void **result) {
    (void)result;
    struct tally tally = {0};
    const precedo_map_options options = {.run = succeed_in_time,
                                         .context = &tally,
                                         .count = 40,
                                         .retries = 3,
                                         .retry_delay = PRECEDO_US(100),
                                         .finish = finish_count,
                                         .finish_in_order = true,
                                         .window = 3,
                                         .drop_result = drop_box};
    return (int)precedo_map(executor, &options, NULL);
}

Test(attempts, all_of_it_works_inside_a_job_on_one_worker) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    cr_assert_eq(finish(submit(executor, 0, run_map_with_retries, executor)), PRECEDO_OK);
    end_executor(executor);
}

static void wait_for_own_map(void *context, precedo_item *item) {
    (void)item;
    REQUIRE_STATUS(precedo_future_get(((struct own_map *)context)->future, NULL), PRECEDO_DEADLOCK);
}

Test(attempts, a_hook_that_waits_for_its_map_runs_no_other_item) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct gate other_worker = {0};
    hold_workers(executor, &other_worker, 1);
    struct own_map own = {0};
    const precedo_map_options options = {
        .run = item_count, .context = &own, .count = 4, .finish = wait_for_own_map, .drop_result = drop_box};
    REQUIRE_OK(precedo_submit_map(executor, &options, &own.future));
    cr_assert_eq(results_of(own.future, PRECEDO_OK)->succeeded, 4);
    precedo_future_release(own.future);
    gate_open(&other_worker);
    end_executor(executor);
}

/* Item 0 stands at the gate while item 1 fills the window. The two after them wait for each other. */
static int meet_after_the_gate(void *context, precedo_item *item) {
    struct tally *const tally = context;
    if (item->index == 0) gate_pass(&tally->gate);
    counter_add(&tally->ran);
    if (item->index > 1) counter_await(&tally->ran, 4);
    return 0;
}

static size_t count_delayed(precedo_executor *executor) {
    precedo_stats stats;
    REQUIRE_OK(precedo_executor_stats(executor, &stats));
    return stats.delayed;
}

Test(attempts, a_worker_that_had_to_pause_does_not_sit_out_its_last_run_limit) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct tally tally = {0};
    precedo_future *map =
        MAP(executor, .run = meet_after_the_gate, .context = &tally, .count = 4, .finish = finish_count,
            .finish_in_order = true, .window = 2, .run_limit = AN_HOUR);
    AWAIT(count_delayed(executor) == 1);
    gate_open(&tally.gate);
    cr_assert_eq(finish(map), PRECEDO_OK);
    end_executor(executor);
}
