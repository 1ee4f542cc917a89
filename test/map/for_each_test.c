/* precedo_for_each: which items run, where, and how it ends. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "items.h"

static int visit(void *visits, size_t index) {
    REQUIRE(precedo_worker_index() >= 0);
    ((unsigned char *)visits)[index]++;
    return 0;
}

Test(for_each, runs_each_index_once_on_a_worker) {
    static const size_t counts[] = {1, 2, 3, 7, 1000, 300000};
    for (unsigned workers = 1; workers <= 9; workers += 2) {
        precedo_executor *executor = EXECUTOR(.workers = workers);
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            unsigned char *visits = calloc(counts[i], 1);
            REQUIRE_OK(precedo_for_each(executor, 0, counts[i], visit, visits, NULL));
            for (size_t index = 0; index < counts[i]; index++) REQUIRE(visits[index] == 1);
            free(visits);
        }
        end_executor(executor);
    }
}

Test(for_each, an_empty_loop_needs_no_worker) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    precedo_executor_pause(executor);
    precedo_future *loop = start_loop(executor, 0, 0, index_forbidden, NULL);
    cr_assert(precedo_future_is_done(loop));
    cr_assert_eq(precedo_future_progress(loop), 1);
    cr_assert_eq(finish(loop), PRECEDO_OK);
    end_executor(executor);
}

Test(for_each, refuses_a_missing_body_and_a_closed_executor) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    precedo_future *loop = (precedo_future *)&loop;
    cr_assert_eq(precedo_for_each(executor, 0, 5, NULL, NULL, &loop), PRECEDO_INVALID);
    cr_assert_null(loop);
    precedo_executor_shutdown(executor, PRECEDO_DRAIN);
    cr_assert_eq(precedo_for_each(executor, 0, 5, index_forbidden, NULL, &loop), PRECEDO_SHUTDOWN);
    cr_assert_null(loop);
    end_executor(executor);
}

Test(for_each, makes_a_temporary_executor) {
    const unsigned threads = thread_count();
    struct tally tally = {0};
    cr_assert_eq(precedo_for_each(NULL, 0, 100, index_count, &tally, NULL), PRECEDO_OK);
    precedo_future *loop = start_loop(NULL, 0, 100, index_count, &tally);
    cr_assert(precedo_future_is_done(loop));
    cr_assert_eq(finish(loop), PRECEDO_OK);
    cr_assert_eq(counter_read(&tally.ran), 200);
    AWAIT(thread_count() <= threads);
}

Test(for_each, leaves_the_workers_that_it_has_no_items_for) {
    precedo_executor *executor = EXECUTOR(.workers = 4);
    struct tally tally = {0};
    precedo_future *loop = start_loop(executor, 0, 3, index_at_gate, &tally);
    gate_await_arrivals(&tally.gate, 3);
    cr_assert_eq(finish(submit(executor, PRECEDO_BATCH, job_echo, NULL)), PRECEDO_OK);
    gate_open(&tally.gate);
    cr_assert_eq(finish(loop), PRECEDO_OK);
    end_executor(executor);
}

enum {
    MANY = 100000
};

struct slow_item {
    size_t index;
    struct counter others;
};

static int wait_for_all_the_others(void *context, size_t index) {
    struct slow_item *slow = context;
    if (index == slow->index)
        counter_await(&slow->others, MANY - 1);
    else
        counter_add(&slow->others);
    return 0;
}

static void require_no_hoarding(void *unused) {
    (void)unused;
    precedo_executor *executor = EXECUTOR(.workers = 2);
    for (size_t index = 0; index < MANY; index += MANY / 4 + 11)
        REQUIRE_OK(precedo_for_each(executor, 0, MANY, wait_for_all_the_others,
                                    &(struct slow_item){.index = index}, NULL));
    end_executor(executor);
}

Test(for_each, a_slow_item_among_quick_ones_holds_none_up) {
    require_no_hoarding(NULL);
    cr_assert(passes_in_child(require_no_hoarding, NULL));
}

Test(for_each, does_not_wait_for_a_worker_that_is_busy_elsewhere) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct gate elsewhere = {0};
    struct gate next = {0};
    struct tally tally = {0};
    hold_workers(executor, &elsewhere, 1);
    precedo_future *loop = start_loop(executor, 0, 2, index_at_gate, &tally);
    gate_await_arrivals(&tally.gate, 1);
    post(executor, 1, job_at_gate, &next);
    gate_open(&tally.gate);
    cr_assert_eq(finish(loop), PRECEDO_OK);
    gate_open(&elsewhere);
    gate_open(&next);
    end_executor(executor);
}

static int fail_at_five(void *tally, size_t index) {
    index_count(tally, index);
    return index == 5 ? precedo_fail(42, "item %zu broke", index) : 0;
}

Test(for_each, the_first_failure_ends_it_and_is_reported_once) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct tally tally = {0};
    precedo_future *loop = start_loop(executor, 0, SIZE_MAX, fail_at_five, &tally);
    cr_assert_eq(precedo_future_get(loop, NULL), PRECEDO_FAILED);
    cr_assert_eq(precedo_future_error(loop), 42);
    cr_assert_str_eq(precedo_future_message(loop), "item 5 broke");
    cr_assert_eq(counter_read(&tally.ran), 6);
    precedo_failure failures[2];
    cr_assert_eq(precedo_executor_failures(executor, failures, 2, NULL), 1);
    cr_assert_str_eq(failures[0].message, "item 5 broke");
    precedo_future_release(loop);
    end_executor(executor);
}

static int fail_beside_a_running_item(void *context, size_t index) {
    struct tally *tally = context;
    if (index != 0) return index_at_gate(tally, index) + 2;
    gate_await_arrivals(&tally->gate, 1);
    return 1;
}

Test(for_each, a_failure_waits_for_the_running_items) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct tally tally = {0};
    precedo_future *loop = start_loop(executor, 0, 1000, fail_beside_a_running_item, &tally);
    gate_await_arrivals(&tally.gate, 1);
    cr_assert_eq(finish(submit(executor, PRECEDO_BATCH, job_echo, NULL)), PRECEDO_OK);
    cr_assert_eq(precedo_future_get_for(loop, PRECEDO_MS(1), NULL), PRECEDO_TIMEOUT);
    gate_open(&tally.gate);
    cr_assert_eq(precedo_future_get(loop, NULL), PRECEDO_FAILED);
    cr_assert_eq(precedo_future_error(loop), 1);
    cr_assert_eq(counter_read(&tally.ran), 1);
    precedo_future_release(loop);
    end_executor(executor);
}

static int leave_things_behind(void *context, size_t index) {
    struct tally *tally = context;
    if (index == 0) precedo_on_stop(count_call, &tally->cancelled);
    return index == 0 ? 0 : index_until_stopped(tally, index);
}

static int fail_without_a_message(void *unused, size_t index) {
    (void)unused;
    return index == 0 ? precedo_fail(1, "thought better of it") - 1 : 7;
}

Test(for_each, an_item_inherits_no_message_or_stop_callback) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    precedo_future *loop = start_loop(executor, 0, 2, fail_without_a_message, NULL);
    cr_assert_eq(precedo_future_get(loop, NULL), PRECEDO_FAILED);
    cr_assert_str_eq(precedo_future_message(loop), "");
    precedo_future_release(loop);

    struct tally tally = {0};
    loop = start_loop(executor, 0, 2, leave_things_behind, &tally);
    counter_await(&tally.ran, 1);
    cr_assert_eq(precedo_future_cancel_and_wait(loop, NULL), PRECEDO_CANCELLED);
    cr_assert_eq(counter_read(&tally.cancelled), 0);
    precedo_future_release(loop);
    end_executor(executor);
}

static int yield_once(void *visits, size_t index) {
    return ++((unsigned char *)visits)[index] == 1 ? precedo_yield() : 0;
}

Test(for_each, an_item_that_yields_runs_again) {
    precedo_executor *executor = EXECUTOR(.workers = 3);
    unsigned char visits[500] = {0};
    cr_assert_eq(precedo_for_each(executor, 0, sizeof visits, yield_once, visits, NULL), PRECEDO_OK);
    for (size_t i = 0; i < sizeof visits; i++) cr_assert_eq(visits[i], 2);
    end_executor(executor);
}

struct nest {
    precedo_executor *executor;
    precedo_future *loop;
    struct tally tally;
};

static int run_inner_loop(void *context, size_t index) {
    struct nest *nest = context;
    return (int)precedo_for_each(nest->executor, 0, index, index_count, &nest->tally, NULL);
}

static int run_outer_loop(void *context, void **result) {
    (void)result;
    return (int)precedo_for_each(((struct nest *)context)->executor, 0, 50, run_inner_loop, context, NULL);
}

Test(for_each, works_inside_a_job_and_inside_an_item) {
    for (unsigned workers = 1; workers <= 3; workers++) {
        struct nest nest = {.executor = EXECUTOR(.workers = workers)};
        cr_assert_eq(finish(submit(nest.executor, 0, run_outer_loop, &nest)), PRECEDO_OK);
        cr_assert_eq(counter_read(&nest.tally.ran), 49 * 50 / 2);
        end_executor(nest.executor);
    }
}

static int wait_for_own_loop(void *context, size_t index) {
    const struct nest *nest = context;
    REQUIRE_STATUS(precedo_future_get_for(nest->loop, index % 2 ? PATIENCE : PRECEDO_FOREVER, NULL),
                   PRECEDO_DEADLOCK);
    return 0;
}

Test(for_each, an_item_cannot_wait_for_its_own_loop) {
    struct nest nest = {.executor = EXECUTOR(.workers = 2)};
    REQUIRE_OK(precedo_for_each(nest.executor, 0, 6, wait_for_own_loop, &nest, &nest.loop));
    cr_assert_eq(finish(nest.loop), PRECEDO_OK);
    end_executor(nest.executor);
}

static int nest_without_end(void *executor, size_t index) {
    (void)index;
    return precedo_for_each(executor, 0, 1, nest_without_end, executor, NULL) != PRECEDO_OK;
}

Test(for_each, a_spent_stack_is_an_error) {
    precedo_executor *executor = EXECUTOR(.workers = 1, .stack_size = MIB);
    cr_assert_eq(precedo_for_each(executor, 0, 1, nest_without_end, executor, NULL), PRECEDO_FAILED);
    end_executor(executor);
}

static void require_forked(void *executor) {
    REQUIRE_STATUS(precedo_for_each(executor, 0, 1, index_forbidden, NULL, NULL), PRECEDO_FORKED);
}

Test(for_each, an_inherited_executor_refuses_it) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    cr_assert(passes_in_child(require_forked, executor));
    end_executor(executor);
}

Test(for_each, an_empty_loop_needs_no_room_in_a_full_queue) {
    static const precedo_on_full policies[] = {PRECEDO_REJECT, PRECEDO_EVICT, PRECEDO_BLOCK};
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        precedo_executor *executor = EXECUTOR(.workers = 1, .max_queued = 1, .on_full = policies[i]);
        precedo_executor_pause(executor);
        precedo_future *queued = submit(executor, PRECEDO_BATCH, job_echo, NULL);
        cr_assert_eq(precedo_for_each(executor, 0, 0, index_forbidden, NULL, NULL), PRECEDO_OK);
        cr_assert_eq(precedo_map(executor, &(precedo_map_options){.run = item_count}, NULL), PRECEDO_OK);
        end_executor(executor);
        cr_assert_eq(finish(queued), PRECEDO_OK);
    }
}
