#include <criterion/criterion.h>

#include "compose/kit.h"

TestSuite(callback, .timeout = 60);

Test(callback, runs_once_however_the_job_ends) {
    precedo_executor *executor = EXECUTOR(.workers = 1, .max_queued = 6, .on_full = PRECEDO_EVICT);
    precedo_executor_pause(executor);
    const precedo_job jobs[] = {
        {.run = job_echo},
        {.run = job_fail, .arg = (void *)3},
        {.run = job_forbidden},
        {.run = job_until_stopped, .run_limit = PRECEDO_MS(1)},
        {.run = job_forbidden, .priority = PRECEDO_BATCH},
    };
    const precedo_status endings[] = {PRECEDO_OK, PRECEDO_FAILED, PRECEDO_CANCELLED, PRECEDO_OVERRAN,
                                      PRECEDO_FULL};
    struct counter calls[COUNT_OF(jobs)] = {0};
    precedo_future *futures[COUNT_OF(jobs)];
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        precedo_job job = jobs[i];
        job.on_done = count_done;
        job.context = &calls[i];
        futures[i] = submit_job(executor, &job);
        REQUIRE_OK(precedo_future_on_done(futures[i], count_done, &calls[i]));
    }
    post(executor, 0, job_echo, NULL);
    post(executor, 0, job_echo, NULL);
    cr_assert(precedo_future_cancel(futures[2], false));
    struct counter expiries = {0};
    POST(executor, .run = job_forbidden, .start_within = -1, .on_done = count_done, .context = &expiries);
    end_executor(executor);

    cr_assert_eq(counter_read(&expiries), 1);
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        cr_assert_eq(finish(futures[i]), endings[i]);
        cr_assert_eq(counter_read(&calls[i]), 2);
    }
}

Test(callback, added_in_time_run_in_order_and_added_late_at_once) {
    struct pledge pledge = PLEDGE(0);
    REQUIRE_OK(precedo_future_on_done(pledge.future, mark_done, MARK("a")));
    REQUIRE_OK(precedo_future_on_done(pledge.future, mark_done, MARK("b")));
    cr_assert_str_eq(trail_take(), "");
    REQUIRE_OK(precedo_promise_resolve(pledge.promise, NULL));
    cr_assert_str_eq(trail_take(), "ab");
    REQUIRE_OK(precedo_future_on_done(pledge.future, mark_done, MARK("c")));
    cr_assert_str_eq(trail_take(), "c");
    pledge_release(pledge);
}

static void release_then_read(void *drops, precedo_future *future) {
    const unsigned before = counter_read(drops);
    precedo_future_release(future);
    REQUIRE_OK(status_now(future));
    REQUIRE(counter_read(drops) == before);
}

Test(callback, may_release_the_future) {
    precedo_executor *executor = paused_executor(1, 0);
    struct counter early = {0};
    REQUIRE_OK(precedo_future_on_done(submit_tracked(executor, &early), release_then_read, &early));
    struct counter late = {0};
    precedo_future *ended = submit_tracked(executor, &late);
    end_executor(executor);
    REQUIRE_OK(precedo_future_on_done(ended, release_then_read, &late));
    cr_assert_eq(counter_read(&early), 1);
    cr_assert_eq(counter_read(&late), 1);
}

Test(callback, is_not_called_for_a_refused_job_which_joins_nothing) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct counter calls = {0};
    struct counter drops = {0};
    precedo_future *first = submit_tracked(executor, &drops);
    precedo_group *group = group_make(executor);
    precedo_completions *queue = completions_make();
    precedo_executor_shutdown(executor, PRECEDO_DRAIN);
    const precedo_job job = {.run = job_forbidden,
                             AFTER(first),
                             .group = group,
                             .on_done = count_done,
                             .completions = queue,
                             .context = &calls};
    precedo_future *future = first;
    cr_assert_eq(precedo_submit_job(executor, &job, &future), PRECEDO_SHUTDOWN);
    cr_assert_null(future);
    end_executor(executor);

    cr_assert_eq(counter_read(&calls), 0);
    cr_assert_eq(precedo_completions_wait(queue, 0), PRECEDO_TIMEOUT);
    cr_assert_eq(precedo_group_count(group).waiting + precedo_group_count(group).cancelled, 0);
    precedo_future_release(first);
    cr_assert_eq(counter_read(&drops), 1);
    precedo_group_release(group);
    precedo_completions_destroy(queue);
}

static void follow_up(void *executor, precedo_future *future) {
    (void)future;
    REQUIRE_STATUS(precedo_executor_destroy(executor), PRECEDO_DEADLOCK);
    REQUIRE_OK(finish(submit(executor, 0, job_mark, MARK("next"))));
}

Test(callback, may_submit_during_a_drain_and_wait_for_that) {
    precedo_executor *executor = paused_executor(1, 0);
    POST(executor, .run = job_echo, .on_done = follow_up, .context = executor);
    end_executor(executor);
    cr_assert_str_eq(trail_take(), "next");
}

static void resolve_next(void *promise, precedo_future *future) {
    (void)future;
    REQUIRE_OK(precedo_promise_resolve(promise, NULL));
    precedo_promise_release(promise);
}

static int resolve_job(void *promise, void **result) {
    (void)result;
    return (int)precedo_promise_resolve(promise, NULL);
}

Test(callback, a_long_chain_of_them_needs_little_stack) {
    struct pledge head = PLEDGE(0);
    precedo_future *tail = head.future;
    for (int i = 0; i < 100000; i++) {
        struct pledge next = PLEDGE(0);
        REQUIRE_OK(precedo_future_on_done(tail, resolve_next, next.promise));
        precedo_future_release(tail);
        tail = next.future;
    }
    precedo_executor *executor = EXECUTOR(.workers = 1, .stack_size = 1);
    post(executor, 0, resolve_job, head.promise);
    cr_assert_eq(finish(tail), PRECEDO_OK);
    end_executor(executor);
    precedo_promise_release(head.promise);
}

Test(callback, bad_arguments) {
    struct pledge pledge = PLEDGE(0);
    cr_assert_eq(precedo_future_on_done(NULL, mark_done, NULL), PRECEDO_INVALID);
    cr_assert_eq(precedo_future_on_done(pledge.future, NULL, NULL), PRECEDO_INVALID);
    pledge_release(pledge);
}

static void idle_then_destroy(void *executor, precedo_future *future) {
    (void)future;
    REQUIRE_OK(precedo_executor_wait_idle(executor, PATIENCE));
    trail_add("i");
    end_executor(executor);
}

Test(callback, may_wait_for_an_executor_whose_jobs_end_behind_it) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    precedo_executor *other = EXECUTOR(.workers = 1);
    struct pledge pledge = PLEDGE(0);
    REQUIRE_OK(precedo_future_on_done(pledge.future, idle_then_destroy, executor));
    POST(other, .run = job_forbidden, .on_done = mark_done, .context = MARK("o"), AFTER(pledge.future));
    POST(executor, .run = job_forbidden, .on_done = mark_done, .context = MARK("d"), AFTER(pledge.future));
    pledge_release(pledge);
    cr_assert_str_eq(trail_take(), "dio");
    end_executor(other);
}

static void abort_and_destroy_an_executor(void *context, precedo_future *future) {
    (void)future;
    precedo_executor *executor = paused_executor(1, 0);
    POST(executor, .run = job_forbidden, .on_done = count_done, .context = context);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    end_executor(executor);
}

Test(callback, may_destroy_another_executor_however_deep_in_a_chain) {
    enum {
        LINKS = 10
    };
    struct counter aborted = {0};
    struct pledge head = PLEDGE(0);
    precedo_future *tail = head.future;
    for (int i = 0; i < LINKS; i++) {
        struct pledge next = PLEDGE(0);
        REQUIRE_OK(precedo_future_on_done(tail, abort_and_destroy_an_executor, &aborted));
        REQUIRE_OK(precedo_future_on_done(tail, resolve_next, next.promise));
        precedo_future_release(tail);
        tail = next.future;
    }
    precedo_promise_release(head.promise);
    cr_assert_eq(counter_read(&aborted), LINKS);
    precedo_future_release(tail);
}

enum {
    CLEANUPS = 5000
};

struct cleanup {
    precedo_executor *helper;
    precedo_future *jobs[CLEANUPS];
    unsigned calls, refusals;
};

static void wait_for_a_helper(void *arg) {
    struct cleanup *const cleanup = arg;
    cleanup->calls++;
    REQUIRE_OK(finish(submit(cleanup->helper, 0, job_echo, NULL)));
}

static void wait_for_the_next(void *arg) {
    struct cleanup *const cleanup = arg;
    if (++cleanup->calls == CLEANUPS) return;
    const precedo_status status = precedo_future_get(cleanup->jobs[cleanup->calls], NULL);
    REQUIRE(status == PRECEDO_CANCELLED || status == PRECEDO_NO_RESOURCES);
    cleanup->refusals += status == PRECEDO_NO_RESOURCES;
}

static int abort_job(void *executor, void **result) {
    (void)result;
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    return 0;
}

/* Ends many jobs at once on a small stack, and returns how many of their waits were refused. */
static unsigned abort_with_cleanups(void (*drop_arg)(void *)) {
    precedo_executor *executor = paused_executor(1, 0);
    precedo_executor *small = EXECUTOR(.workers = 1, .stack_size = MIB / 4);
    struct cleanup cleanup = {.helper = EXECUTOR(.workers = 1)};
    for (size_t i = 0; i < CLEANUPS; i++)
        cleanup.jobs[i] = SUBMIT(executor, .run = job_forbidden, .arg = &cleanup, .drop_arg = drop_arg);
    REQUIRE_OK(finish(submit(small, 0, abort_job, executor)));
    REQUIRE(cleanup.calls == CLEANUPS);
    release_each(cleanup.jobs, CLEANUPS);
    end_executor(executor);
    end_executor(small);
    end_executor(cleanup.helper);
    return cleanup.refusals;
}

Test(callback, thousands_of_cleanups_may_each_wait_for_other_work) {
    cr_assert_eq(abort_with_cleanups(wait_for_a_helper), 0);
}

Test(callback, cleanups_that_wait_for_each_other_are_refused_before_the_stack_is_spent) {
    cr_assert_gt(abort_with_cleanups(wait_for_the_next), 0);
}
