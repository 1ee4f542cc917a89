#include <criterion/criterion.h>

#include "compose/kit.h"

TestSuite(promise, .timeout = 60);

Test(promise, wakes_a_waiter_with_its_result) {
    struct pledge pledge = PLEDGE(.priority = 4, .label = "weather", .tag = 7);
    struct caller waiter;
    caller_start_blocked(&waiter, call_get, pledge.future);
    int value = 0;
    REQUIRE_OK(precedo_promise_resolve(pledge.promise, &value));
    cr_assert_eq(caller_join(&waiter), PRECEDO_OK);

    void *result = NULL;
    REQUIRE_OK(precedo_future_get(pledge.future, &result));
    cr_assert_eq(result, &value);
    cr_assert_eq(precedo_future_priority(pledge.future), 4);
    cr_assert_str_eq(precedo_future_label(pledge.future), "weather");
    cr_assert_eq(precedo_future_tag(pledge.future), 7);
    cr_assert_eq(precedo_promise_future(pledge.promise), pledge.future);
    pledge_release(pledge);
}

Test(promise, fails_with_a_message_and_never_with_code_0) {
    struct pledge pledge = PLEDGE(0);
    REQUIRE_OK(precedo_promise_fail(pledge.promise, 0, "no station %d", 12));
    cr_assert_eq(status_now(pledge.future), PRECEDO_FAILED);
    cr_assert_eq(precedo_future_error(pledge.future), -1);
    cr_assert_str_eq(precedo_future_message(pledge.future), "no station 12");
    pledge_release(pledge);
}

Test(promise, takes_every_final_status_and_no_other) {
    for (int i = PRECEDO_OK; i <= PRECEDO_NOT_FOUND; i++) {
        const precedo_status status = (precedo_status)i;
        const bool final = status != PRECEDO_TIMEOUT && status < PRECEDO_SHUTDOWN;
        struct pledge pledge = PLEDGE(0);
        cr_assert_eq(precedo_promise_complete(pledge.promise, status, 5, "why", NULL),
                     final ? PRECEDO_OK : PRECEDO_INVALID);
        cr_assert_eq(status_now(pledge.future), final ? status : PRECEDO_TIMEOUT);
        cr_assert_eq(precedo_future_error(pledge.future), status == PRECEDO_FAILED ? 5 : 0);
        cr_assert_str_eq(precedo_future_message(pledge.future), status == PRECEDO_FAILED ? "why" : "");
        pledge_release(pledge);
    }
}

Test(promise, dropped_unfulfilled_ends_cancelled) {
    struct pledge pledge = PLEDGE(0);
    precedo_promise_release(pledge.promise);
    cr_assert_eq(finish(pledge.future), PRECEDO_CANCELLED);
}

Test(promise, only_the_first_ending_counts_and_a_late_result_is_dropped) {
    struct counter first = {0};
    struct counter second = {0};
    struct pledge pledge = PLEDGE(.drop_result = count_call);
    REQUIRE_OK(precedo_promise_resolve(pledge.promise, &first));
    cr_assert_eq(precedo_promise_resolve(pledge.promise, &second), PRECEDO_TOO_LATE);
    cr_assert_eq(precedo_promise_fail(pledge.promise, 1, "late"), PRECEDO_TOO_LATE);
    cr_assert_not(precedo_future_cancel(pledge.future, true));
    cr_assert_eq(counter_read(&first), 0);
    cr_assert_eq(counter_read(&second), 1);
    pledge_release(pledge);
    cr_assert_eq(counter_read(&first), 1);
}

Test(promise, marked_as_running_it_is_steered_like_a_running_job) {
    struct pledge pledge = PLEDGE(0);
    size_t ahead = 1;
    REQUIRE_OK(precedo_future_position(pledge.future, &ahead));
    cr_assert_eq(ahead, 0);
    REQUIRE_OK(precedo_future_set_priority(pledge.future, 3));

    precedo_promise_set_running(pledge.promise, true, 2);
    precedo_promise_set_progress(pledge.promise, 0.25);
    cr_assert(precedo_future_is_running(pledge.future));
    cr_assert_eq(precedo_future_attempts(pledge.future), 2);
    cr_assert_eq(precedo_future_progress(pledge.future), 0.25);
    cr_assert_eq(precedo_future_set_priority(pledge.future, 9), PRECEDO_TOO_LATE);
    cr_assert_eq(precedo_future_priority(pledge.future), 3);
    cr_assert_not(precedo_future_cancel(pledge.future, false));
    cr_assert(precedo_future_cancel(pledge.future, true));

    precedo_promise_set_running(pledge.promise, true, 3);
    cr_assert_eq(precedo_future_attempts(pledge.future), 2);
    cr_assert_not(precedo_future_is_running(pledge.future));
    pledge_release(pledge);
}

struct remote {
    precedo_promise *promise;
    int priority;
    struct counter dropped;
};

static bool remote_cancel(void *context, bool interrupt) {
    const struct remote *remote = context;
    return interrupt &&
           precedo_promise_complete(remote->promise, PRECEDO_CANCELLED, 0, NULL, NULL) == PRECEDO_OK;
}

static precedo_status remote_set_priority(void *context, int priority) {
    if (priority > 100) return PRECEDO_UNREACHABLE;
    ((struct remote *)context)->priority = priority;
    return PRECEDO_OK;
}

static precedo_status remote_position(void *context, size_t *ahead) {
    (void)context;
    *ahead = 42;
    return PRECEDO_OK;
}

static bool on_any_worker(void *context) {
    (void)context;
    return true;
}

static void remote_drop(void *context) {
    counter_add(&((struct remote *)context)->dropped);
}

static const precedo_promise_hooks hooks = {remote_cancel, remote_set_priority, remote_position,
                                            on_any_worker, remote_drop};

Test(promise, hooks_stand_in_for_the_calls_on_its_future) {
    struct remote remote = {0};
    struct pledge pledge = PLEDGE(.hooks = &hooks, .context = &remote);
    remote.promise = pledge.promise;
    cr_assert_eq(precedo_promise_context(pledge.future, &hooks), &remote);
    cr_assert_null(precedo_promise_context(pledge.future, &(precedo_promise_hooks){0}));

    REQUIRE_OK(precedo_future_set_priority(pledge.future, 6));
    cr_assert_eq(precedo_future_set_priority(pledge.future, 101), PRECEDO_UNREACHABLE);
    cr_assert_eq(remote.priority, 6);
    cr_assert_eq(precedo_future_priority(pledge.future), 6);
    size_t ahead = 0;
    REQUIRE_OK(precedo_future_position(pledge.future, &ahead));
    cr_assert_eq(ahead, 42);
    cr_assert_not(precedo_future_cancel(pledge.future, false));
    cr_assert(precedo_future_cancel(pledge.future, true));

    precedo_promise_release(pledge.promise);
    cr_assert_eq(counter_read(&remote.dropped), 0);
    cr_assert_eq(finish(pledge.future), PRECEDO_CANCELLED);
    cr_assert_eq(counter_read(&remote.dropped), 1);
}

Test(promise, its_owner_hears_of_a_loan_and_of_its_end) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct remote remote = {0};
    struct pledge pledge = PLEDGE(.priority = 10, .hooks = &hooks, .context = &remote);
    precedo_future *lender = SUBMIT(executor, .run = job_forbidden, .priority = -10, AFTER(pledge.future));
    cr_assert_eq(remote.priority, -10);
    REQUIRE_OK(precedo_future_set_priority(pledge.future, 20));
    cr_assert_eq(precedo_future_set_priority(lender, 30), PRECEDO_OK);
    cr_assert_eq(remote.priority, 20);
    cr_assert_null(precedo_promise_context(lender, &hooks));
    pledge_release(pledge);
    cr_assert_eq(finish(lender), PRECEDO_CANCELLED);
    end_executor(executor);
}

Test(promise, a_wait_on_the_thread_that_must_complete_it_is_refused) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct remote remote = {0};
    struct pledge pledge = PLEDGE(.hooks = &hooks, .context = &remote);
    precedo_future *waiter = submit(executor, 0, job_get, pledge.future);
    end_executor(executor);
    cr_assert_eq(precedo_future_error(waiter), PRECEDO_DEADLOCK);
    precedo_future_release(waiter);
    pledge_release(pledge);
}

static void use_inherited(void *arg) {
    const struct pledge *inherited = arg;
    REQUIRE_STATUS(precedo_promise_resolve(inherited->promise, NULL), PRECEDO_FORKED);
    REQUIRE_STATUS(precedo_future_on_done(inherited->future, mark_done, NULL), PRECEDO_FORKED);
    pledge_release(*inherited);
    struct pledge own = PLEDGE(0);
    REQUIRE_OK(precedo_promise_resolve(own.promise, NULL));
    pledge_release(own);
}

Test(promise, bad_arguments_and_forks) {
    struct pledge pledge = PLEDGE(0);
    precedo_future *future = pledge.future;
    cr_assert_eq(precedo_promise_create(NULL, NULL, &future), PRECEDO_INVALID);
    cr_assert_null(future);
    cr_assert_eq(precedo_promise_resolve(NULL, NULL), PRECEDO_INVALID);
    precedo_promise_release(NULL);
    cr_assert(passes_in_child(use_inherited, &pledge));
    pledge_release(pledge);
}
