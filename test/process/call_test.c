/* What a call does wherever it runs. Each test runs once in a thread and once in a child. */
#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <errno.h>
#include <stdlib.h>

#include "process/channel.h"
#include "process/fixture.h"

TestSuite(call, .timeout = 60, .fini = finish);

static struct criterion_test_params both_places(void) {
    static bool in_child[] = {false, true};
    return cr_make_param_array(bool, in_child, 2);
}

#define TEST_IN_BOTH_PLACES(name)                                                                            \
    ParameterizedTestParameters(call, name) {                                                                \
        return both_places();                                                                                \
    }                                                                                                        \
    ParameterizedTest(const bool *in_child, call, name)

static precedo_status try_place(bool in_child, const precedo_call *call, const precedo_job *job,
                                precedo_future **out) {
    if (!processes) start((precedo_processes_options){0});
    if (in_child) return precedo_processes_submit(processes, call, job, out);
    return precedo_submit_call(precedo_processes_executor(processes), test_handlers, call, job, out);
}

static precedo_future *place(bool in_child, const char *handler, const char *input, precedo_job job) {
    precedo_future *future = NULL;
    const precedo_call call = text_call(handler, input);
    cr_assert_eq(try_place(in_child, &call, &job, &future), PRECEDO_OK);
    return future;
}

static void assert_echoes(bool in_child, size_t size) {
    const size_t words = size / sizeof(uint64_t) + 1;
    uint64_t *const input = malloc(words * sizeof *input);
    cr_assert(input);
    for (size_t i = 0; i < words; i++) input[i] = (i + size) * UINT64_C(0x9e3779b97f4a7c15);

    precedo_future *future = NULL;
    void *result = NULL;
    cr_assert_eq(try_place(in_child, &(precedo_call){"echo", size ? input : NULL, size}, NULL, &future),
                 PRECEDO_OK);
    cr_assert_eq(precedo_future_get(future, &result), PRECEDO_OK, "%s", precedo_future_message(future));
    const precedo_bytes *const output = result;
    cr_assert(output->size == size && memcmp(output->data, input, size) == 0, "%zu bytes", size);
    cr_assert_eq(((const char *)output->data)[size], '\0');
    precedo_future_release(future);
    free(input);
}

TEST_IN_BOTH_PLACES(payloads_of_every_size_come_back_whole) {
    for (size_t size = 0; size < 80; size++) assert_echoes(*in_child, size);
    for (size_t size = WINDOW_SIZE - 32; size <= WINDOW_SIZE + 1; size++) assert_echoes(*in_child, size);
    assert_echoes(*in_child, 5000001);
}

Test(call, a_child_takes_and_gives_256_mib) {
    assert_echoes(true, (size_t)256 << 20);
}

TEST_IN_BOTH_PLACES(a_handler_has_its_context_and_may_shorten_its_output) {
    assert_output(place(*in_child, "tell_context", "", (precedo_job){0}), PRECEDO_OK, "the context");
    assert_output(place(*in_child, "shorten", "abcdef", (precedo_job){0}), PRECEDO_OK, "abc");
}

TEST_IN_BOTH_PLACES(a_handler_may_have_an_executor_of_its_own) {
    cr_assert_eq(number_from(place(*in_child, "use_threads", "", (precedo_job){0}), PRECEDO_OK), 81);
}

TEST_IN_BOTH_PLACES(a_failure_keeps_its_code_message_and_output) {
    precedo_future *const future = place(*in_child, "fail", "100%s wrong", (precedo_job){0});
    precedo_future_retain(future);
    assert_failure(future, EDOM, "100%s wrong");
    cr_assert_str_eq(precedo_future_label(future), "fail");
    assert_output(future, PRECEDO_FAILED, "so far");

    precedo_future *const next = place(*in_child, "fail_silently", "", (precedo_job){0});
    void *result = next;
    cr_assert_eq(precedo_future_get(next, &result), PRECEDO_FAILED);
    cr_assert(!result && precedo_future_error(next) == 7);
    cr_assert_str_empty(precedo_future_message(next));
    precedo_future_release(next);
}

TEST_IN_BOTH_PLACES(an_unknown_handler_and_too_large_an_output_are_named) {
    assert_failure(place(*in_child, "ecko", "", (precedo_job){0}), PRECEDO_UNKNOWN_HANDLER, "\"ecko\"");
    assert_failure(place(*in_child, "overflow", "", (precedo_job){0}), PRECEDO_TOO_LARGE, "1073741825 bytes");
}

static void count_drop(void *count) {
    ++*(int *)count;
}

TEST_IN_BOTH_PLACES(a_bad_call_is_refused_untouched) {
    char long_name[PRECEDO_MAX_HANDLER_NAME + 2] = {0};
    memset(long_name, 'x', PRECEDO_MAX_HANDLER_NAME + 1);
    const precedo_call bad[] = {{NULL, "", 0},
                                {"", "", 0},
                                {long_name, "", 0},
                                {"echo", NULL, 1},
                                {"echo", "", PRECEDO_MAX_PAYLOAD + 1}};
    int drops = 0;
    const precedo_job job = {.arg = &drops, .drop_arg = count_drop};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        precedo_future *future = (precedo_future *)(void *)&drops;
        cr_assert_eq(try_place(*in_child, &bad[i], &job, &future), PRECEDO_INVALID);
        cr_assert_null(future);
    }
    const precedo_call good = {.handler = "echo"};
    cr_assert_eq(try_place(*in_child, NULL, NULL, NULL), PRECEDO_INVALID);
    cr_assert_eq(try_place(*in_child, &good, &(precedo_job){.drop_result = free}, NULL), PRECEDO_INVALID);
    precedo_executor_shutdown(precedo_processes_executor(processes), PRECEDO_DRAIN);
    cr_assert_eq(try_place(*in_child, &good, &job, NULL), PRECEDO_SHUTDOWN);
    cr_assert_eq(drops, 0);
}

static bool count_retry(void *count, precedo_status status, int code) {
    *(int *)count += 10;
    return status == PRECEDO_FAILED && code == EAGAIN;
}

TEST_IN_BOTH_PLACES(retries_count_attempts_and_callbacks_get_the_callers_arg) {
    int count = 0;
    const precedo_job job = {.retries = 5, .arg = &count, .retry_if = count_retry, .drop_arg = count_drop};
    cr_assert_eq(number_from(place(*in_child, "fail_until_attempt", "3", job), PRECEDO_OK), 3);
    cr_assert_eq(count, 21);
}

TEST_IN_BOTH_PLACES(a_stop_request_reaches_the_handler_and_not_the_next_one) {
    static const char *const waits[] = {"sleep_until_stopped", "poll_until_stopped", "block_until_stopped"};
    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++) {
        precedo_future *const future = once_under_way(place(*in_child, waits[i], "", (precedo_job){0}));
        cr_assert(precedo_future_cancel(future, true));
        cr_assert_eq(number_from(future, PRECEDO_CANCELLED), PRECEDO_CANCELLED);
        cr_assert_eq(number_from(place(*in_child, "tell_stop", "", (precedo_job){0}), PRECEDO_OK), false);
    }
}

Test(call, running_a_handler_directly_checks_the_call) {
    precedo_bytes *output = NULL;
    cr_assert_eq(precedo_handler_run(test_handlers, &(precedo_call){"echo", NULL, 1}, &output), EINVAL);
    cr_assert_eq(precedo_handler_run(test_handlers, &(precedo_call){.handler = "echo"}, NULL), EINVAL);
    cr_assert_eq(
        precedo_handler_run(test_handlers, &(precedo_call){"echo", "", PRECEDO_MAX_PAYLOAD + 1}, &output),
        PRECEDO_TOO_LARGE);
    cr_assert_eq(precedo_handler_run(test_handlers, &(precedo_call){.handler = "nobody"}, &output),
                 PRECEDO_UNKNOWN_HANDLER);
    cr_assert_null(output);
    cr_assert_eq(precedo_handler_run(test_handlers, &(precedo_call){"fail", "", 0}, &output), EDOM);
    cr_assert_str_eq(output->data, "so far");
    precedo_bytes_free(output);
}
