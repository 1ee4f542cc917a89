/* A loop's future: cancel, priority, position and progress; and a loop among other work. */
#include <criterion/criterion.h>

#include "items.h"

Test(steering, a_queued_loop_is_final_before_cancel_returns) {
    precedo_executor *executor = EXECUTOR(.workers = 3);
    precedo_executor_pause(executor);
    precedo_future *loop = start_loop(executor, 0, 100, index_forbidden, NULL);
    cr_assert_not(precedo_future_is_running(loop));
    cr_assert(precedo_future_cancel(loop, false));
    cr_assert(precedo_future_is_cancelled(loop));
    cr_assert_not(precedo_future_cancel(loop, true));
    precedo_future_release(loop);
    end_executor(executor);
}

Test(steering, a_running_loop_is_cancelled_only_with_interrupt) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct tally tally = {0};
    precedo_future *loop = start_loop(executor, 0, SIZE_MAX, index_at_gate, &tally);
    gate_await_arrivals(&tally.gate, 2);
    cr_assert(precedo_future_is_running(loop));
    cr_assert_not(precedo_future_cancel(loop, false));
    cr_assert(precedo_future_cancel(loop, true));
    cr_assert_not(precedo_future_cancel(loop, true));
    cr_assert_not(precedo_future_is_done(loop));
    gate_open(&tally.gate);
    cr_assert_eq(finish(loop), PRECEDO_CANCELLED);
    cr_assert_eq(counter_read(&tally.ran), 2);
    end_executor(executor);
}

Test(steering, abort_interrupts_a_running_loop_and_ends_a_queued_one) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct tally tally = {0};
    precedo_future *running = start_loop(executor, 0, 100, index_until_stopped, &tally);
    precedo_future *queued = start_loop(executor, 0, 100, index_forbidden, NULL);
    counter_await(&tally.ran, 2);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    cr_assert(precedo_future_is_cancelled(queued));
    end_executor(executor);
    cr_assert_eq(finish(running), PRECEDO_CANCELLED);
    cr_assert_eq(counter_read(&tally.ran), 2);
    precedo_future_release(queued);
}

Test(steering, drain_finishes_a_loop_that_nobody_holds) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct tally tally = {0};
    precedo_executor_pause(executor);
    precedo_future_release(start_loop(executor, 0, 1000, index_count, &tally));
    end_executor(executor);
    cr_assert_eq(counter_read(&tally.ran), 1000);
}

static int mark_index(void *tally, size_t index) {
    trail_add((const char[]){(char)('0' + index), '\0'});
    return index == 1 ? index_at_gate(tally, index) : 0;
}

Test(steering, gives_way_to_more_urgent_jobs_between_two_items) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct tally tally = {0};
    precedo_future *loop = start_loop(executor, 0, 5, mark_index, &tally);
    gate_await_arrivals(&tally.gate, 1);
    post(executor, 0, job_mark, MARK("e"));
    post(executor, -1, job_mark, MARK("u"));
    gate_open(&tally.gate);
    cr_assert_eq(finish(loop), PRECEDO_OK);
    end_executor(executor);
    cr_assert_str_eq(trail_take(), "01u234e");
}

Test(steering, a_loop_whose_last_item_has_returned_does_not_give_way) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct tally tally = {0};
    struct gate urgent = {0};
    precedo_future *loop = start_loop(executor, 0, 1, index_at_gate, &tally);
    gate_await_arrivals(&tally.gate, 1);
    post(executor, -1, job_at_gate, &urgent);
    gate_open(&tally.gate);
    cr_assert_eq(finish(loop), PRECEDO_OK);
    gate_open(&urgent);
    end_executor(executor);
}

Test(steering, a_loop_that_has_given_way_counts_as_queued) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct tally tally = {0};
    struct gate urgent = {0};
    precedo_future *loop = start_loop(executor, 0, 4, index_at_gate, &tally);
    gate_await_arrivals(&tally.gate, 1);
    post(executor, -1, job_at_gate, &urgent);
    gate_open(&tally.gate);
    gate_await_arrivals(&urgent, 1);
    cr_assert_eq(precedo_future_progress(loop), 0.25);
    cr_assert(precedo_future_cancel(loop, false));
    cr_assert(precedo_future_is_cancelled(loop));
    precedo_future_release(loop);
    gate_open(&urgent);
    end_executor(executor);
}

Test(steering, the_priority_of_a_running_loop_can_be_changed) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct tally tally = {0};
    precedo_future *loop = start_loop(executor, 0, 4, mark_index, &tally);
    gate_await_arrivals(&tally.gate, 1);
    post(executor, 5, job_mark, MARK("a"));
    post(executor, 20, job_mark, MARK("z"));
    cr_assert_eq(precedo_future_set_priority(loop, 10), PRECEDO_OK);
    cr_assert_eq(precedo_future_priority(loop), 10);
    gate_open(&tally.gate);
    end_executor(executor);
    cr_assert_str_eq(trail_take(), "01a23z");
    cr_assert_eq(precedo_future_set_priority(loop, 0), PRECEDO_TOO_LATE);
    cr_assert_eq(finish(loop), PRECEDO_OK);
}

Test(steering, a_queued_loop_has_a_position) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct tally tally = {0};
    size_t ahead = 0;
    precedo_executor_pause(executor);
    for (int i = 0; i < 3; i++) post(executor, 0, job_echo, NULL);
    precedo_future *loop = start_loop(executor, 0, 10, index_at_gate, &tally);
    cr_assert_eq(precedo_future_position(loop, &ahead), PRECEDO_OK);
    cr_assert_eq(ahead, 3);
    REQUIRE_OK(precedo_future_set_priority(loop, -1));
    cr_assert_eq(precedo_future_position(loop, &ahead), PRECEDO_OK);
    cr_assert_eq(ahead, 0);
    precedo_executor_resume(executor);
    gate_await_arrivals(&tally.gate, 1);
    cr_assert_eq(precedo_future_position(loop, &ahead), PRECEDO_TOO_LATE);
    cr_assert_eq(precedo_future_progress(loop), 0);
    gate_open(&tally.gate);
    cr_assert_eq(finish(loop), PRECEDO_OK);
    end_executor(executor);
}

static int count_if_on_urgent_worker(void *context, size_t index) {
    struct tally *tally = context;
    if (precedo_worker_index() == 1) counter_add(&tally->finished);
    return index_at_gate(tally, index);
}

Test(steering, only_an_urgent_loop_uses_the_urgent_workers) {
    precedo_executor *executor = EXECUTOR(.workers = 1, .urgent_workers = 1);
    struct tally tally = {0};
    precedo_future *loop = start_loop(executor, PRECEDO_INTERACTIVE, 1000, count_if_on_urgent_worker, &tally);
    gate_await_arrivals(&tally.gate, 2);
    REQUIRE_OK(precedo_future_set_priority(loop, PRECEDO_BATCH));
    gate_open(&tally.gate);
    cr_assert_eq(finish(loop), PRECEDO_OK);
    REQUIRE_OK(precedo_for_each(executor, 0, 1000, count_if_on_urgent_worker, &tally, NULL));
    cr_assert_eq(counter_read(&tally.finished), 1);
    cr_assert_eq(counter_read(&tally.ran), 2000);
    end_executor(executor);
}

Test(steering, a_loop_is_one_job_in_a_bounded_queue) {
    precedo_executor *executor = EXECUTOR(.workers = 4, .max_queued = 2);
    struct tally tally = {0};
    precedo_executor_pause(executor);
    precedo_future *first = start_loop(executor, 0, 100, index_count, &tally);
    precedo_future *second = start_loop(executor, 0, 100, index_count, &tally);
    cr_assert_eq(precedo_for_each(executor, 0, 100, index_forbidden, NULL, NULL), PRECEDO_FULL);
    end_executor(executor);
    cr_assert_eq(finish(first), PRECEDO_OK);
    cr_assert_eq(finish(second), PRECEDO_OK);
    cr_assert_eq(counter_read(&tally.ran), 200);
}

Test(steering, a_loop_is_evicted_whole) {
    precedo_executor *executor = EXECUTOR(.workers = 4, .max_queued = 1, .on_full = PRECEDO_EVICT);
    precedo_executor_pause(executor);
    precedo_future *loop = start_loop(executor, 1, 100, index_forbidden, NULL);
    post(executor, 0, job_echo, NULL);
    cr_assert_eq(precedo_future_get_for(loop, 0, NULL), PRECEDO_FULL);
    precedo_failure failures[2];
    cr_assert_eq(precedo_executor_failures(executor, failures, 2, NULL), 1);
    precedo_future_release(loop);
    end_executor(executor);
}

static int mark_item(void *unused, precedo_item *item) {
    (void)unused;
    trail_add((const char[]){(char)('0' + item->index), '\0'});
    return 0;
}

Test(steering, the_starvation_guard_grants_one_item_at_a_time) {
    for (int as_map = 0; as_map < 2; as_map++) {
        precedo_executor *executor = EXECUTOR(.workers = 1, .oldest_every = 2);
        struct tally tally = {0};
        gate_open(&tally.gate);
        precedo_executor_pause(executor);
        precedo_future *loop = as_map ? MAP(executor, .run = mark_item, .count = 4, .priority = 1)
                                      : start_loop(executor, 1, 4, mark_index, &tally);
        for (int i = 0; i < 2; i++) post(executor, 0, job_mark, MARK("u"));
        end_executor(executor);
        cr_assert_str_eq(trail_take(), "u0u123");
        cr_assert_eq(finish(loop), PRECEDO_OK);
    }
}

static int require_all_ran(void *tally, void **result) {
    (void)result;
    return counter_read(&((struct tally *)tally)->ran) != 100;
}

Test(steering, a_loop_is_a_prerequisite_and_a_member_like_any_job) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct tally tally = {0};
    precedo_group *group = NULL;
    precedo_completions *queue = NULL;
    REQUIRE_OK(precedo_group_create(executor, &group));
    REQUIRE_OK(precedo_completions_create(&queue));
    precedo_executor_pause(executor);

    precedo_future *kept = start_loop(executor, PRECEDO_BATCH, 100, index_count, &tally);
    precedo_future *dropped = start_loop(executor, PRECEDO_BATCH, 100, index_forbidden, NULL);
    precedo_future *next =
        SUBMIT(executor, .run = require_all_ran, .arg = &tally, .after = &kept, .after_count = 1);
    cr_assert_eq(precedo_future_priority(kept), PRECEDO_NORMAL);
    REQUIRE_OK(precedo_completions_add(queue, kept, NULL));
    REQUIRE_OK(precedo_group_add(group, dropped));
    REQUIRE_OK(precedo_group_cancel(group, false, NULL));
    cr_assert(precedo_future_is_cancelled(dropped));

    precedo_executor_resume(executor);
    cr_assert_eq(precedo_completions_wait(queue, PATIENCE), PRECEDO_OK);
    cr_assert_eq(finish(next), PRECEDO_OK);
    cr_assert_eq(finish(kept), PRECEDO_OK);
    precedo_future_release(dropped);
    precedo_completions_destroy(queue);
    precedo_group_release(group);
    end_executor(executor);
}
