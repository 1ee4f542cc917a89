#include <criterion/criterion.h>

#include "compose/kit.h"

TestSuite(group, .timeout = 60);

Test(group, cancel_ends_its_members_in_every_state_and_no_other_job) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    precedo_group *group = group_make(executor);
    struct pledge pledge = PLEDGE(0);
    struct counter started = {0};
    struct counter drops = {0};
    POST(executor, .run = job_until_stopped, .arg = &started, .group = group);
    counter_await(&started, 1);
    for (int i = 0; i < 5000; i++)
        POST(executor, .run = job_forbidden, .arg = &drops, .drop_arg = count_call, .priority = i % 7,
             .group = group);
    POST(executor, .run = job_forbidden, .delay = PRECEDO_SECONDS(3600), .group = group);
    POST(executor, .run = job_forbidden, AFTER(pledge.future), .group = group);
    post(executor, 3, job_mark, MARK("other"));
    cr_assert_eq(precedo_group_count(group).waiting, 5002);

    size_t cancelled = 0;
    REQUIRE_OK(precedo_group_cancel(group, false, &cancelled));
    cr_assert_eq(cancelled, 5002);
    cr_assert_eq(counter_read(&drops), 5000);
    cr_assert_eq(precedo_group_count(group).running, 1);
    cr_assert_eq(precedo_group_wait(group, PRECEDO_MS(1)), PRECEDO_TIMEOUT);
    REQUIRE_OK(precedo_group_cancel(group, true, &cancelled));
    cr_assert_eq(cancelled, 1);
    REQUIRE_OK(precedo_group_wait(group, PRECEDO_FOREVER));
    cr_assert_eq(precedo_group_count(group).cancelled, 5003);

    cr_assert_eq(finish(SUBMIT(executor, .run = job_echo, .group = group)), PRECEDO_OK);
    end_executor(executor);
    cr_assert_str_eq(trail_take(), "other");
    precedo_group_release(group);
    pledge_release(pledge);
}

Test(group, stopping_one_member_never_lets_another_start) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    precedo_group *group = group_make(executor);
    for (int round = 0; round < 20; round++) {
        struct counter started = {0};
        for (int i = 0; i < 2; i++) POST(executor, .run = job_until_stopped, .arg = &started, .group = group);
        counter_await(&started, 2);
        for (int i = 0; i < 5000; i++) POST(executor, .run = job_forbidden, .group = group);
        size_t cancelled = 0;
        REQUIRE_OK(precedo_group_cancel(group, true, &cancelled));
        cr_assert_eq(cancelled, 5002);
        REQUIRE_OK(precedo_group_wait(group, PATIENCE));
    }
    precedo_group_release(group);
    end_executor(executor);
}

Test(group, set_priority_keeps_the_order_of_joining_and_lends) {
    precedo_executor *executor = paused_executor(1, 0);
    precedo_group *group = group_make(executor);
    post(executor, 5, job_mark, MARK("x"));
    post(executor, 1, job_mark, MARK("a"));
    precedo_future *needed = submit(executor, 9, job_mark, MARK("d"));
    POST(executor, .run = job_mark, .arg = MARK("b"), .priority = 9, .group = group);
    POST(executor, .run = job_mark, .arg = MARK("c"), .priority = 8, .group = group);
    POST(executor, .run = job_mark, .arg = MARK("e"), .priority = 9, AFTER(needed), .group = group);
    size_t moved = 0;
    REQUIRE_OK(precedo_group_set_priority(group, 1, &moved));
    cr_assert_eq(moved, 3);
    precedo_group_release(group);
    precedo_future_release(needed);
    end_executor(executor);
    cr_assert_str_eq(trail_take(), "abcdex");
}

Test(group, follows_members_between_ordinary_and_urgent_workers) {
    precedo_executor *executor = paused_executor(1, 1);
    precedo_group *group = group_make(executor);
    for (int i = 0; i < 100; i++) POST(executor, .run = job_echo, .priority = i % 2 ? -1 : 1, .group = group);
    for (int i = 0; i < 3; i++) {
        size_t moved = 0;
        REQUIRE_OK(precedo_group_set_priority(group, i % 2 ? 5 : -5, &moved));
        cr_assert_eq(moved, 100);
    }
    end_executor(executor);
    cr_assert_eq(precedo_group_count(group).succeeded, 100);
    REQUIRE_OK(precedo_group_cancel(group, true, NULL));
    REQUIRE_OK(precedo_group_wait(group, 0));
    precedo_group_release(group);
}

Test(group, counts_each_ending_by_the_time_that_get_returns) {
    precedo_executor *executor = EXECUTOR(.workers = 2, .max_queued = 1, .on_full = PRECEDO_EVICT);
    precedo_group *group = group_make(executor);
    for (size_t i = 1; i <= 500; i++) {
        finish(SUBMIT(executor, .run = job_echo, .group = group));
        cr_assert_eq(precedo_group_count(group).succeeded, i);
    }
    finish(SUBMIT(executor, .run = job_fail, .arg = (void *)1, .retries = 2, .group = group));
    finish(SUBMIT(executor, .run = job_forbidden, .start_within = -1, .group = group));
    finish(SUBMIT(executor, .run = job_until_stopped, .run_limit = 1, .group = group));
    POST(executor, .run = job_forbidden, .delay = PRECEDO_FOREVER, .group = group);
    finish(submit(executor, -1, job_echo, NULL));

    const precedo_group_counts counts = precedo_group_count(group);
    const precedo_group_counts expected = {
        .succeeded = 500, .failed = 1, .expired = 1, .overran = 1, .evicted = 1};
    cr_assert_arr_eq(&counts, &expected, sizeof counts);
    precedo_group_release(group);
    end_executor(executor);
}

Test(group, takes_jobs_that_were_submitted_without_it) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    precedo_group *group = group_make(executor);
    precedo_future *done = submit(executor, 0, job_echo, NULL);
    REQUIRE_OK(precedo_future_get(done, NULL));
    precedo_executor_pause(executor);
    precedo_future *queued = submit(executor, 0, job_forbidden, NULL);
    REQUIRE_OK(precedo_group_add(group, done));
    REQUIRE_OK(precedo_group_add(group, queued));
    REQUIRE_OK(precedo_group_add(group, queued));
    size_t cancelled = 0;
    REQUIRE_OK(precedo_group_cancel(group, false, &cancelled));
    cr_assert_eq(cancelled, 1);
    cr_assert_eq(precedo_group_count(group).succeeded, 1);
    cr_assert_eq(precedo_group_count(group).cancelled, 1);
    release_each((precedo_future *[]){done, queued}, 2);
    precedo_group_release(group);
    end_executor(executor);
}

static int item_until_stopped(void *started, size_t index) {
    (void)index;
    return job_until_stopped(started, NULL);
}

Test(group, steers_a_loop_and_a_dependent_lends_to_it) {
    precedo_executor *executor = paused_executor(2, 0);
    precedo_group *group = group_make(executor);
    struct counter started = {0};
    precedo_future *loop = NULL;
    REQUIRE_OK(precedo_for_each(executor, PRECEDO_BATCH, 1000, item_until_stopped, &started, &loop));
    REQUIRE_OK(precedo_group_add(group, loop));
    size_t count = 0;
    REQUIRE_OK(precedo_group_set_priority(group, 5, &count));
    cr_assert_eq(count, 1);
    cr_assert_eq(precedo_future_priority(loop), 5);
    precedo_future *lender = SUBMIT(executor, .run = job_forbidden, .priority = -5, AFTER(loop));
    cr_assert_eq(precedo_future_priority(loop), -5);

    precedo_executor_resume(executor);
    counter_await(&started, 2);
    cr_assert_eq(precedo_group_count(group).running, 1);
    REQUIRE_OK(precedo_group_cancel(group, true, &count));
    cr_assert_eq(count, 1);
    REQUIRE_OK(precedo_group_wait(group, PATIENCE));
    cr_assert_eq(finish(loop), PRECEDO_CANCELLED);
    cr_assert_eq(finish(lender), PRECEDO_CANCELLED);
    precedo_group_release(group);
    end_executor(executor);
}

struct family {
    precedo_executor *executor;
    precedo_group *group;
    struct counter born;
    struct pledge pledge;
};

enum {
    FAMILY_SIZE = 20000
};

static int have_children(void *arg, void **result) {
    (void)result;
    struct family *family = arg;
    for (int i = 0; i < 2; i++)
        if (counter_add(&family->born) < FAMILY_SIZE)
            POST(family->executor, .run = have_children, .arg = family, .group = family->group);
    return 0;
}

static int found_family(void *arg, void **result) {
    (void)result;
    struct family *family = arg;
    POST(family->executor, .run = have_children, .arg = family, .group = family->group);
    REQUIRE_OK(precedo_group_wait(family->group, PRECEDO_FOREVER));
    REQUIRE(precedo_group_count(family->group).succeeded == FAMILY_SIZE);
    trail_add(".");
    return 0;
}

Test(group, a_wait_covers_members_that_join_meanwhile) {
    struct family family = {.executor = EXECUTOR(.workers = 2)};
    family.group = group_make(family.executor);
    found_family(&family, NULL);
    precedo_group_release(family.group);
    end_executor(family.executor);
    cr_assert_str_eq(trail_take(), ".");
}

Test(group, a_wait_in_a_job_runs_members_and_nothing_else) {
    struct family family = {.executor = paused_executor(1, 0)};
    family.group = group_make(family.executor);
    post(family.executor, -2, found_family, &family);
    post(family.executor, -1, job_mark, MARK("x"));
    end_executor(family.executor);
    cr_assert_str_eq(trail_take(), ".x");
    precedo_group_release(family.group);
}

static int wait_for_group(void *group, void **result) {
    (void)result;
    return (int)precedo_group_wait(group, PRECEDO_FOREVER);
}

static int resolve(void *promise, void **result) {
    (void)result;
    return (int)precedo_promise_resolve(promise, NULL);
}

Test(group, a_wait_in_a_job_runs_a_late_member_that_the_others_need) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    precedo_group *group = group_make(executor);
    struct pledge pledge = PLEDGE(0);
    struct counter nested = {0};
    precedo_executor_pause(executor);
    POST(executor, .run = job_echo, AFTER(pledge.future), .group = group);
    POST(executor, .run = job_count, .arg = &nested, .group = group);
    precedo_future *waiter = submit(executor, -1, wait_for_group, group);
    precedo_executor_resume(executor);
    counter_await(&nested, 1);
    POST(executor, .run = resolve, .arg = pledge.promise, .group = group);
    cr_assert_eq(finish(waiter), PRECEDO_OK);
    end_executor(executor);
    precedo_group_release(group);
    pledge_release(pledge);
}

Test(group, a_wait_from_a_member_or_from_what_a_member_needs_is_a_deadlock) {
    precedo_executor *executor = paused_executor(1, 0);
    precedo_group *own = group_make(executor);
    precedo_group *later = group_make(executor);
    precedo_future *member = SUBMIT(executor, .run = wait_for_group, .arg = own, .group = own);
    precedo_future *needed = submit(executor, 0, wait_for_group, later);
    POST(executor, .run = job_forbidden, AFTER(needed), .group = later);
    end_executor(executor);
    cr_assert_eq(precedo_future_error(member), PRECEDO_DEADLOCK);
    cr_assert_eq(precedo_future_error(needed), PRECEDO_DEADLOCK);
    release_each((precedo_future *[]){member, needed}, 2);
    precedo_group_release(own);
    precedo_group_release(later);
}

static void use_and_release(void *executor, size_t times) {
    for (size_t i = 0; i < times; i++) {
        precedo_group *group = group_make(executor);
        precedo_future *member = SUBMIT(executor, .run = job_forbidden, .group = group);
        precedo_group_release(group);
        REQUIRE_OK(precedo_future_set_priority(member, -(int)(i % 2)));
        REQUIRE(precedo_future_cancel(member, false));
        precedo_future_release(member);
    }
}

Test(group, released_early_it_is_freed_with_its_last_member) {
    precedo_executor *executor = paused_executor(1, 1);
    cr_assert(stays_flat(use_and_release, executor, 100000));
    end_executor(executor);
}

static void use_inherited(void *group) {
    REQUIRE_STATUS(precedo_group_wait(group, PRECEDO_FOREVER), PRECEDO_FORKED);
    REQUIRE_STATUS(precedo_group_cancel(group, true, NULL), PRECEDO_FORKED);
    precedo_group_release(group);
}

Test(group, bad_arguments_and_forks) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    precedo_executor *other = EXECUTOR(.workers = 1);
    precedo_group *group = group_make(executor);
    struct pledge pledge = PLEDGE(0);
    cr_assert_eq(precedo_submit_job(other, &(precedo_job){.run = job_forbidden, .group = group}, NULL),
                 PRECEDO_INVALID);
    cr_assert_eq(precedo_group_add(group, pledge.future), PRECEDO_INVALID);
    cr_assert_eq(precedo_group_add(NULL, pledge.future), PRECEDO_INVALID);
    cr_assert_eq(precedo_group_set_priority(NULL, 0, NULL), PRECEDO_INVALID);
    cr_assert_eq(precedo_group_count(NULL).waiting, 0);
    cr_assert(passes_in_child(use_inherited, group));
    precedo_group_release(group);
    cr_assert_eq(precedo_group_create(NULL, &group), PRECEDO_INVALID);
    cr_assert_null(group);
    pledge_release(pledge);
    end_executor(other);
    end_executor(executor);
}
