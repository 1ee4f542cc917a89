/* The lowest priority value starts first, and the oldest among equals. */
#include <limits.h>

#include "scene.h"

TestSuite(order, .timeout = 60);

Test(order, lowest_first_over_the_whole_range_of_int) {
    START_HELD(.workers = 1);
    post_mark(INT_MAX, "g");
    post_mark(PRECEDO_BATCH, "e");
    post_mark(PRECEDO_NORMAL, "d");
    post_mark(INT_MIN + 1, "b");
    post_mark(INT_MAX, "h");
    post_mark(INT_MAX - 1, "f");
    post_mark(PRECEDO_INTERACTIVE, "c");
    post_mark(INT_MIN, "a");
    cr_assert_str_eq(end_scene(), "abcdefgh");
}

Test(order, the_least_urgent_priority_wakes_a_worker_too) {
    START(.workers = 1);
    let_pass(A_MOMENT);
    cr_assert_eq(finish(submit(executor, INT_MAX, job_echo, NULL)), PRECEDO_OK);
    end_scene();
}

Test(order, equals_keep_their_order_however_they_are_described) {
    START_HELD(.workers = 1);
    post_mark(0, "a");
    precedo_future_release(SUBMIT(executor, .run = job_mark, .arg = MARK("b"), .retries = 1));
    post_mark(0, "c");
    precedo_future_release(SUBMIT(executor, .run = job_mark, .arg = MARK("d"), .label = "d"));
    precedo_future_release(SUBMIT(executor, .run = job_mark, .arg = MARK("e"), .run_limit = HOUR));
    precedo_executor_pause(executor);
    post_mark(0, "f");
    precedo_executor_resume(executor);
    post_mark(0, "g");
    cr_assert_str_eq(end_scene(), "abcdefg");
}

enum {
    BACKLOG = 10000
};

static struct ranked {
    precedo_future *future;
    int priority;
    bool cancelled;
} backlog[BACKLOG];

static struct ranked *started[BACKLOG];
static size_t start_count;

static int note_start(void *job, void **result) {
    (void)result;
    started[start_count++] = job;
    return 0;
}

static void check_backlog_runs_as_a_stable_sort(uint32_t priorities) {
    START_HELD(.workers = 1);
    struct random dice = {priorities};
    size_t survivors = BACKLOG;
    start_count = 0;
    for (struct ranked *job = backlog; job < backlog + BACKLOG; job++) {
        *job = (struct ranked){.priority = (int)random_below(&dice, priorities)};
        job->future = submit(executor, job->priority, note_start, job);
        if (!random_one_in(&dice, 4)) continue;
        struct ranked *const victim = &backlog[random_below(&dice, (uint32_t)(job - backlog) + 1)];
        REQUIRE(precedo_future_cancel(victim->future, false) == !victim->cancelled);
        survivors -= !victim->cancelled;
        victim->cancelled = true;
    }
    end_scene();

    cr_assert_eq(start_count, survivors);
    for (size_t i = 1; i < start_count; i++) {
        const struct ranked *const before = started[i - 1];
        REQUIRE(before->priority < started[i]->priority ||
                (before->priority == started[i]->priority && before < started[i]));
    }
    for (struct ranked *job = backlog; job < backlog + BACKLOG; job++)
        REQUIRE_STATUS(final_status(job->future), job->cancelled ? PRECEDO_CANCELLED : PRECEDO_OK);
}

Test(order, a_backlog_of_three_priorities_with_cancels_runs_as_a_stable_sort) {
    check_backlog_runs_as_a_stable_sort(3);
}

Test(order, so_does_a_backlog_of_thousands_of_priorities) {
    check_backlog_runs_as_a_stable_sort(5000);
}

static int post_neighbours(void *arg, void **result) {
    post_mark(6, "e");
    post_mark(5, "d");
    post_mark(4, "b");
    return job_mark(arg, result);
}

Test(order, a_newcomer_overtakes_a_backlog_that_is_under_way) {
    START_HELD(.workers = 1);
    post(executor, 5, post_neighbours, MARK("a"));
    post_mark(5, "c");
    cr_assert_str_eq(end_scene(), "abcde");
}

enum {
    SUBMITTERS = 8,
    EACH = 2000
};

static uintptr_t next_expected[SUBMITTERS];

static int check_turn(void *number, void **result) {
    (void)result;
    REQUIRE(next_expected[(uintptr_t)number % SUBMITTERS]++ == (uintptr_t)number / SUBMITTERS);
    return 0;
}

static precedo_status submit_in_sequence(void *submitter) {
    for (uintptr_t i = 0; i < EACH; i++)
        post(executor, 0, check_turn, (void *)(i * SUBMITTERS + (uintptr_t)submitter));
    return PRECEDO_OK;
}

Test(order, each_of_many_submitters_keeps_its_own_order) {
    START(.workers = 1);
    struct caller callers[SUBMITTERS];
    for (uintptr_t i = 0; i < SUBMITTERS; i++) caller_start(&callers[i], submit_in_sequence, (void *)i);
    for (size_t i = 0; i < SUBMITTERS; i++) caller_join(&callers[i]);
    end_scene();
    for (size_t i = 0; i < SUBMITTERS; i++) cr_assert_eq(next_expected[i], EACH);
}

Test(order, a_new_priority_puts_a_job_behind_its_new_equals) {
    START_HELD(.workers = 1);
    precedo_future *const promoted = submit(executor, 9, job_mark, MARK("b"));
    precedo_future *const demoted = submit(executor, 1, job_mark, MARK("f"));
    precedo_future *const unchanged = submit(executor, 5, job_mark, MARK("d"));
    post_mark(1, "a");
    post_mark(5, "c");
    post_mark(9, "e");
    REQUIRE_OK(precedo_future_set_priority(promoted, 1));
    REQUIRE_OK(precedo_future_set_priority(demoted, 9));
    REQUIRE_OK(precedo_future_set_priority(unchanged, 5));
    cr_assert_eq(precedo_future_priority(promoted), 1);
    cr_assert_str_eq(end_scene(), "abcdef");
    cr_assert_eq(precedo_future_priority(demoted), 9);
    cr_assert(!finish(promoted) && !finish(demoted) && !finish(unchanged));
}

Test(order, it_is_too_late_for_a_new_priority_once_a_job_has_started) {
    START(.workers = 1);
    precedo_future *const future = start_until_stopped(3);
    cr_assert_eq(precedo_future_set_priority(future, 1), PRECEDO_TOO_LATE);
    cr_assert_eq(precedo_future_cancel_and_wait(future, NULL), PRECEDO_CANCELLED);
    cr_assert_eq(precedo_future_set_priority(future, 1), PRECEDO_TOO_LATE);
    cr_assert_eq(precedo_future_priority(future), 3);
    precedo_future_release(future);
    end_scene();
}
