#include <criterion/criterion.h>

#include "compose/kit.h"

TestSuite(after, .timeout = 60);

enum {
    LONG = 100000,
    SOURCES = 5
};

/* One more than the sum of its prerequisites' results. */
static int add_up(void *arg, void **result) {
    (void)arg;
    uintptr_t sum = 1;
    for (size_t i = 0; precedo_prerequisite(i); i++) {
        void *part = NULL;
        REQUIRE(precedo_future_get_for(precedo_prerequisite(i), 0, &part) != PRECEDO_TIMEOUT);
        sum += (uintptr_t)part;
    }
    *result = (void *)sum;
    return 0;
}

static uintptr_t finish_with_sum(precedo_future *future) {
    void *result = NULL;
    REQUIRE_OK(precedo_future_get(future, &result));
    precedo_future_release(future);
    return (uintptr_t)result;
}

Test(after, holds_no_worker_and_reads_results_from_anywhere) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    precedo_executor *other = paused_executor(1, 0);
    struct pledge pledge = PLEDGE(0);
    precedo_future *near = submit(executor, 0, job_echo, (void *)10);
    precedo_future *far = submit(other, 0, job_echo, (void *)200);
    precedo_future *sum = SUBMIT(executor, .run = add_up, AFTER(near, far, pledge.future, far));
    release_each((precedo_future *[]){near, far}, 2);

    cr_assert_eq(finish_with_sum(submit(executor, 1, add_up, NULL)), 1);
    end_executor(other);
    cr_assert_eq(precedo_future_attempts(sum), 0);
    REQUIRE_OK(precedo_promise_resolve(pledge.promise, (void *)3000));
    cr_assert_eq(finish_with_sum(sum), 3411);
    cr_assert_null(precedo_prerequisite(0));
    pledge_release(pledge);
    end_executor(executor);
}

Test(after, joins_the_queue_behind_its_equals_when_it_becomes_ready) {
    precedo_executor *executor = paused_executor(1, 0);
    precedo_future *first = submit(executor, 0, job_mark, MARK("a"));
    POST(executor, .run = job_mark, .arg = MARK("c"), AFTER(first));
    POST(executor, .run = job_mark, .arg = MARK("d"), AFTER(first));
    post(executor, 0, job_mark, MARK("b"));
    post(executor, 1, job_mark, MARK("e"));
    end_executor(executor);
    cr_assert_str_eq(trail_take(), "abcde");
    precedo_future_release(first);
}

Test(after, a_long_chain_and_a_wide_fan_in_run_in_full) {
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct pledge head = PLEDGE(0);
    precedo_future *tail = chain(executor, head.future, LONG, (precedo_job){.run = add_up});
    REQUIRE_OK(precedo_promise_resolve(head.promise, NULL));
    cr_assert_eq(finish_with_sum(tail), LONG);

    static precedo_future *parts[LONG];
    for (size_t i = 0; i < LONG; i++) parts[i] = submit(executor, (int)(i % 5), add_up, NULL);
    precedo_future *sum = SUBMIT(executor, .run = add_up, .after = parts, .after_count = LONG);
    release_each(parts, LONG);
    cr_assert_eq(finish_with_sum(sum), LONG + 1);
    pledge_release(head);
    end_executor(executor);
}

Test(after, failure_passes_down_a_long_chain_on_a_small_stack) {
    precedo_executor *executor = EXECUTOR(.workers = 1, .stack_size = 1);
    precedo_executor_pause(executor);
    struct counter ended = {0};
    precedo_future *head = submit(executor, 0, job_fail, (void *)7);
    const precedo_job link = {.run = job_forbidden,
                              .arg = &ended,
                              .drop_arg = count_call,
                              .on_done = count_done,
                              .context = &ended};
    precedo_future *tail = chain(executor, head, LONG, link);
    precedo_future_release(head);
    end_executor(executor);

    cr_assert_eq(counter_read(&ended), 2 * LONG);
    cr_assert_eq(precedo_future_error(tail), 7);
    cr_assert_str_eq(precedo_future_message(tail), "code 7");
    cr_assert_eq(finish(tail), PRECEDO_FAILED);
}

Test(after, cancellation_passes_down_before_cancel_returns_and_never_up) {
    precedo_executor *executor = paused_executor(1, 0);
    precedo_future *head = submit(executor, 0, job_echo, NULL);
    precedo_future *middle = SUBMIT(executor, .run = job_forbidden, AFTER(head));
    precedo_future *tail = chain(executor, middle, LONG, (precedo_job){.run = job_forbidden});
    cr_assert(precedo_future_cancel(middle, false));
    cr_assert(precedo_future_is_cancelled(tail));
    end_executor(executor);
    cr_assert_eq(finish(head), PRECEDO_OK);
    release_each((precedo_future *[]){middle, tail}, 2);
}

Test(after, the_first_bad_ending_is_passed_on_whether_it_comes_before_or_after_submit) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct pledge never = PLEDGE(0);
    for (int ending = PRECEDO_FAILED; ending <= PRECEDO_FULL; ending++) {
        struct pledge bad = PLEDGE(0);
        precedo_future *early = SUBMIT(executor, .run = job_forbidden, AFTER(never.future, bad.future));
        REQUIRE_OK(precedo_promise_complete(bad.promise, (precedo_status)ending, 1, NULL, NULL));
        precedo_future *late = SUBMIT(executor, .run = job_forbidden, AFTER(never.future, bad.future));
        cr_assert_eq(status_now(early), (precedo_status)ending);
        cr_assert_eq(status_now(late), (precedo_status)ending);
        release_each((precedo_future *[]){early, late}, 2);
        pledge_release(bad);
    }
    pledge_release(never);
    end_executor(executor);
}

Test(after, any_ending_waits_for_all_and_then_runs) {
    precedo_executor *executor = paused_executor(1, 0);
    precedo_future *parts[] = {
        submit(executor, 0, job_fail, (void *)1), submit(executor, 0, job_forbidden, NULL),
        submit(executor, 5, job_echo, (void *)40), submit(executor, 0, job_forbidden, NULL)};
    cr_assert(precedo_future_cancel(parts[1], false));
    precedo_future *sum = SUBMIT(executor, .run = add_up, .after = parts, .after_count = 4,
                                 .after_rule = PRECEDO_AFTER_ANY_ENDING);
    cr_assert(precedo_future_cancel(parts[3], false));
    release_each(parts, 4);
    end_executor(executor);
    cr_assert_eq(finish_with_sum(sum), 41);
}

static int check_not_dropped(void *drops, void **result) {
    (void)result;
    REQUIRE(counter_read(drops) == 0 && precedo_prerequisite(0));
    return precedo_attempt() < 3;
}

Test(after, keeps_its_prerequisites_through_retries_and_no_longer) {
    precedo_executor *executor = paused_executor(1, 0);
    struct counter drops = {0};
    precedo_future *first = submit_tracked(executor, &drops);
    precedo_future *second =
        SUBMIT(executor, .run = check_not_dropped, .arg = &drops, .retries = 2, AFTER(first));
    precedo_future_release(first);
    end_executor(executor);
    cr_assert_eq(counter_read(&drops), 1);
    cr_assert_eq(finish(second), PRECEDO_OK);
}

Test(after, start_within_counts_from_when_it_is_ready_and_delay_from_submit) {
    precedo_executor *executor = paused_executor(1, 0);
    struct pledge pledge = PLEDGE(0);
    const precedo_duration start = time_now();
    precedo_future *hasty = SUBMIT(executor, .run = job_forbidden, .start_within = 1, AFTER(pledge.future));
    precedo_future *delayed =
        SUBMIT(executor, .run = job_echo, .delay = PRECEDO_MS(20), AFTER(pledge.future));
    cr_assert_eq(precedo_future_get_for(hasty, PRECEDO_MS(5), NULL), PRECEDO_TIMEOUT);
    REQUIRE_OK(precedo_promise_resolve(pledge.promise, NULL));
    cr_assert_eq(finish(hasty), PRECEDO_EXPIRED);
    precedo_executor_resume(executor);
    cr_assert_eq(finish(delayed), PRECEDO_OK);
    cr_assert_geq(time_since(start), PRECEDO_MS(20));
    pledge_release(pledge);
    end_executor(executor);
}

struct scene {
    precedo_executor *executor;
    precedo_future *pending;
};

static void submit_and_cancel(void *context, size_t times) {
    const struct scene *scene = context;
    for (size_t i = 0; i < times; i++) {
        precedo_future *future =
            SUBMIT(scene->executor, .run = job_forbidden, .priority = -1, AFTER(scene->pending));
        REQUIRE(precedo_future_cancel(future, false));
        precedo_future_release(future);
    }
}

Test(after, cancelled_dependents_leave_nothing_on_a_pending_future) {
    struct pledge pledge = PLEDGE(0);
    struct scene scene = {EXECUTOR(.workers = 1), pledge.future};
    cr_assert(stays_flat(submit_and_cancel, &scene, 200000));
    pledge_release(pledge);
    end_executor(scene.executor);
}

Test(after, a_drain_cancels_what_could_wait_for_ever_and_finishes_the_rest) {
    precedo_executor *executor = paused_executor(1, 0);
    precedo_executor *other = paused_executor(1, 0);
    struct pledge never = PLEDGE(0);
    precedo_future *sources[SOURCES] = {
        chain(executor, never.future, 3, (precedo_job){.run = job_forbidden}),
        chain(other, never.future, 3, (precedo_job){.run = job_forbidden}),
        SUBMIT(other, .run = job_echo, .period = PRECEDO_MS(1)),
        SUBMIT(other, .run = job_forbidden, .delay = PRECEDO_FOREVER),
        SUBMIT(executor, .run = job_echo, .period = PRECEDO_MS(1)),
    };
    precedo_future *doomed[SOURCES];
    for (size_t i = 0; i < SOURCES; i++)
        doomed[i] = SUBMIT(executor, .run = job_forbidden, AFTER(sources[i]));

    struct pledge kept = PLEDGE(0);
    precedo_future *upstream = chain(other, kept.future, 3, (precedo_job){.run = add_up});
    precedo_future *finite = SUBMIT(executor, .run = add_up, AFTER(upstream));
    REQUIRE_OK(precedo_promise_resolve(kept.promise, NULL));

    precedo_executor_shutdown(executor, PRECEDO_DRAIN);
    for (size_t i = 0; i < SOURCES; i++) cr_assert_eq(finish(doomed[i]), PRECEDO_CANCELLED);
    end_executor(other);
    end_executor(executor);
    cr_assert_eq(finish_with_sum(finite), 4);
    release_each(sources, SOURCES);
    precedo_future_release(upstream);
    pledge_release(never);
    pledge_release(kept);
}

static int depend_on(void *arg, void **result) {
    const struct scene *scene = arg;
    *result = SUBMIT(scene->executor, .run = job_forbidden, AFTER(scene->pending));
    return 0;
}

Test(after, a_drain_judges_dependents_that_its_own_jobs_submit) {
    struct pledge never = PLEDGE(0);
    struct scene scene = {paused_executor(1, 0), never.future};
    precedo_future *parent = submit(scene.executor, 0, depend_on, &scene);
    end_executor(scene.executor);
    cr_assert_eq(finish((precedo_future *)finish_with_sum(parent)), PRECEDO_CANCELLED);
    pledge_release(never);
}

Test(after, an_abort_or_an_eviction_ends_a_blocked_job) {
    precedo_executor *executor = EXECUTOR(.workers = 1, .max_queued = 1, .on_full = PRECEDO_EVICT);
    struct pledge pledge = PLEDGE(.priority = 5);
    precedo_future *evicted = SUBMIT(executor, .run = job_forbidden, .priority = 1, AFTER(pledge.future));
    precedo_future *aborted = SUBMIT(executor, .run = job_forbidden, AFTER(pledge.future));
    cr_assert_eq(finish(evicted), PRECEDO_FULL);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    cr_assert_eq(finish(aborted), PRECEDO_CANCELLED);
    cr_assert_eq(precedo_future_priority(pledge.future), 5);
    end_executor(executor);
    pledge_release(pledge);
}

static int build_and_get(void *executor, void **result) {
    post(executor, -1, job_mark, MARK("x"));
    precedo_future *head = submit(executor, 0, add_up, NULL);
    *result = (void *)finish_with_sum(chain(executor, head, 1000, (precedo_job){.run = add_up}));
    precedo_future_release(head);
    trail_add(".");
    return 0;
}

Test(after, a_get_in_a_job_runs_the_prerequisites_and_nothing_else) {
    precedo_executor *executor = EXECUTOR(.workers = 1, .stack_size = 128 << 10);
    cr_assert_eq(finish_with_sum(submit(executor, 0, build_and_get, executor)), 1001);
    end_executor(executor);
    cr_assert_str_eq(trail_take(), ".x");
}

static int get_later(void *future, void **result) {
    return job_get(*(precedo_future **)future, result);
}

Test(after, waiting_for_ones_own_dependent_is_a_deadlock) {
    precedo_executor *executor = paused_executor(2, 0);
    precedo_future *tail = NULL;
    precedo_future *head = submit(executor, 0, get_later, &tail);
    tail = chain(executor, head, 3, (precedo_job){.run = job_forbidden});
    end_executor(executor);
    cr_assert_eq(precedo_future_error(tail), PRECEDO_DEADLOCK);
    release_each((precedo_future *[]){head, tail}, 2);
}

Test(after, out_may_be_the_prerequisite) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    precedo_future *first = submit(executor, 0, add_up, NULL);
    precedo_future *tail = first;
    REQUIRE_OK(
        precedo_submit_job(executor, &(precedo_job){.run = add_up, .after = &tail, .after_count = 1}, &tail));
    cr_assert_eq(finish_with_sum(tail), 2);
    precedo_future_release(first);
    end_executor(executor);
}

Test(after, bad_lists_are_refused) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct pledge pledge = PLEDGE(0);
    const precedo_job jobs[] = {
        {.run = job_forbidden, .after_count = 1},
        {.run = job_forbidden, AFTER(pledge.future, NULL)},
        {.run = job_forbidden, .after = &pledge.future, .after_count = SIZE_MAX},
        {.run = job_forbidden, AFTER(pledge.future), .after_rule = (precedo_after_rule)2},
        {AFTER(pledge.future)},
    };
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        cr_assert_eq(precedo_submit_job(executor, &jobs[i], NULL), PRECEDO_INVALID);
    pledge_release(pledge);
    end_executor(executor);
}
