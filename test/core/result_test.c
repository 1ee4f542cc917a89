/* What a job leaves behind, and who owns its argument and its result. */
#include <errno.h>
#include <limits.h>
#include <string.h>

#include "scene.h"

TestSuite(result, .timeout = 60);

static struct counter drops;

static precedo_future *submit_owned_result(void) {
    return SUBMIT(executor, .run = job_echo, .arg = &drops, .drop_result = count_call);
}

static int return_code(void *code, void **result) {
    REQUIRE(result && !*result);
    *result = &drops;
    return (int)(intptr_t)code;
}

Test(result, every_code_but_zero_is_a_failure_and_keeps_the_result) {
    static const intptr_t codes[] = {0, 1, -1, PRECEDO_CANCELLED, INT_MAX, INT_MIN};
    START(.workers = 1);
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        precedo_future *const future = submit(executor, 0, return_code, (void *)codes[i]);
        void *result = NULL;
        cr_assert_eq(precedo_future_get(future, &result), codes[i] ? PRECEDO_FAILED : PRECEDO_OK);
        cr_assert_eq(result, &drops);
        cr_assert_eq(precedo_future_error(future), codes[i]);
        cr_assert_str_eq(precedo_future_message(future), "");
        cr_assert_not(precedo_future_is_cancelled(future));
        precedo_future_release(future);
    }
    end_scene();
}

static int fail_then_wait(void *arg, void **result) {
    *result = arg;
    (void)!precedo_fail(1, "replaced");
    errno = EDOM;
    const int code = precedo_fail(ENOENT, "no weather for %s%5000s", "100%", "");
    REQUIRE(errno == EDOM);
    gate_pass(&gate);
    return code;
}

Test(result, nothing_shows_until_the_future_is_final) {
    START(.workers = 1);
    precedo_future *const future = submit(executor, 0, fail_then_wait, &drops);
    gate_await_arrivals(&gate, 1);
    void *result = &drops;
    cr_assert_eq(precedo_future_get_for(future, 0, &result), PRECEDO_TIMEOUT);
    cr_assert(!result && !precedo_future_take(future) && !precedo_future_error(future));
    cr_assert_str_eq(precedo_future_message(future), "");
    cr_assert(precedo_future_is_running(future) && !precedo_future_is_done(future));

    end_scene();
    cr_assert(!precedo_future_is_running(future) && precedo_future_is_done(future));
    cr_assert_eq(precedo_future_error(future), ENOENT);
    cr_assert_eq(strncmp(precedo_future_message(future), "no weather for 100% ", 20), 0);
    cr_assert_eq(strlen(precedo_future_message(future)), 5019);
    cr_assert_eq(precedo_future_take(future), &drops);
    precedo_future_release(future);
}

Test(result, failing_with_code_zero_still_fails) {
    START(.workers = 1);
    precedo_future *const future = submit(executor, 0, job_fail, NULL);
    cr_assert_eq(precedo_future_get(future, NULL), PRECEDO_FAILED);
    cr_assert_eq(precedo_future_error(future), -1);
    cr_assert_str_eq(precedo_future_message(future), "code 0");
    precedo_future_release(future);
    end_scene();
}

static int think_better_of_failing(void *arg, void **result) {
    (void)!job_fail(arg, result);
    return 0;
}

Test(result, a_job_that_recovers_has_no_message) {
    START(.workers = 1);
    precedo_future *const future = submit(executor, 0, think_better_of_failing, (void *)5);
    cr_assert_eq(precedo_future_get(future, NULL), PRECEDO_OK);
    cr_assert(!precedo_future_error(future) && !*precedo_future_message(future));
    precedo_future_release(future);
    end_scene();
}

Test(result, get_is_repeatable_and_the_last_release_drops_the_result) {
    START(.workers = 1);
    precedo_future *const future = submit_owned_result();
    precedo_future_retain(future);
    for (int i = 0; i < 3; i++) {
        void *result = NULL;
        cr_assert_eq(precedo_future_get(future, &result), PRECEDO_OK);
        cr_assert_eq(result, &drops);
    }
    precedo_future_release(future);
    cr_assert_eq(counter_read(&drops), 0);
    precedo_future_release(future);
    cr_assert_eq(counter_read(&drops), 1);
    end_scene();
}

Test(result, take_works_once_and_spares_the_result) {
    START(.workers = 1);
    precedo_future *const future = submit_owned_result();
    REQUIRE_OK(precedo_future_get(future, NULL));
    cr_assert_eq(precedo_future_take(future), &drops);
    cr_assert_null(precedo_future_take(future));
    precedo_future_release(future);
    end_scene();
    cr_assert_eq(counter_read(&drops), 0);
}

Test(result, one_that_nobody_holds_is_dropped_before_the_executor_is_idle) {
    START_HELD(.workers = 1);
    precedo_future_release(submit_owned_result());
    REQUIRE_OK(
        precedo_submit_job(executor, &(precedo_job){job_echo, &drops, .drop_result = count_call}, NULL));
    gate_open(&gate);
    REQUIRE_OK(call_wait_idle(executor));
    cr_assert_eq(counter_read(&drops), 2);
    end_scene();
}

Test(result, null_is_never_dropped) {
    START(.workers = 1);
    cr_assert_eq(finish(SUBMIT(executor, .run = job_echo, .drop_result = count_call)), PRECEDO_OK);
    end_scene();
}

Test(result, release_neither_waits_nor_cancels) {
    START_HELD(.workers = 1);
    precedo_future_release(submit(executor, 0, job_mark, MARK("ran")));
    cr_assert_str_eq(end_scene(), "ran");
}

static void drop_at_gate(void *arg) {
    counter_add(&drops);
    gate_pass(arg);
}

Test(result, the_future_is_not_final_until_drop_arg_has_returned) {
    START(.workers = 1);
    precedo_future *const future = SUBMIT(executor, .run = job_echo, .arg = &gate, .drop_arg = drop_at_gate);
    gate_await_arrivals(&gate, 1);
    cr_assert_eq(precedo_future_get_for(future, A_MOMENT, NULL), PRECEDO_TIMEOUT);
    end_scene();
    cr_assert_eq(final_status(future), PRECEDO_OK);
    cr_assert_eq(counter_read(&drops), 1);
}

static precedo_status cancel_it(void *future) {
    return precedo_future_cancel(future, false) ? PRECEDO_OK : PRECEDO_TOO_LATE;
}

Test(result, nor_is_that_of_a_job_that_never_ran) {
    START(.workers = 1);
    precedo_executor_pause(executor);
    precedo_future *const future =
        SUBMIT(executor, .run = job_forbidden, .arg = &gate, .drop_arg = drop_at_gate);
    struct caller canceller;
    caller_start(&canceller, cancel_it, future);
    gate_await_arrivals(&gate, 1);
    cr_assert(!precedo_future_is_done(future) && !precedo_future_is_running(future));
    cr_assert_not(precedo_future_cancel(future, true));
    cr_assert_eq(precedo_future_set_priority(future, 1), PRECEDO_TOO_LATE);
    cr_assert_eq(precedo_executor_wait_idle(executor, 0), PRECEDO_TIMEOUT);
    end_scene();
    cr_assert_eq(caller_join(&canceller), PRECEDO_OK);
    cr_assert_eq(final_status(future), PRECEDO_CANCELLED);
    cr_assert_eq(counter_read(&drops), 1);
}

static int check_own_future_is_set(void *slot, void **result) {
    (void)result;
    return !precedo_future_is_running(*(precedo_future **)slot);
}

Test(result, the_future_is_stored_before_the_job_can_start) {
    START(.workers = 2);
    for (int i = 0; i < 500; i++) {
        precedo_future *future = NULL;
        REQUIRE_OK(precedo_submit(executor, 0, check_own_future_is_set, &future, &future));
        REQUIRE_OK(finish(future));
    }
    end_scene();
}

Test(result, the_label_is_copied_and_the_tag_kept) {
    START(.workers = 1);
    char label[] = "north field";
    precedo_future *const named = SUBMIT(executor, .run = job_echo, .label = label);
    precedo_future *const tagged = SUBMIT(executor, .run = job_echo, .tag = UINT64_MAX);
    precedo_future *const plain = submit(executor, 0, job_echo, NULL);
    label[0] = 'X';
    end_scene();
    cr_assert_str_eq(precedo_future_label(named), "north field");
    cr_assert_eq(precedo_future_tag(tagged), UINT64_MAX);
    cr_assert(!*precedo_future_label(tagged) && !*precedo_future_label(plain) && !precedo_future_tag(plain));
    cr_assert(!finish(named) && !finish(tagged) && !finish(plain));
}
