/* Children that die, hang or go wrong. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/clock.h"
#include "process/fixture.h"

TestSuite(crash, .timeout = 60, .fini = finish);

/* grosser/parallel#160 */
Test(crash, one_abort_in_a_hundred_jobs_fails_only_its_own) {
    start((precedo_processes_options){.executor = &(precedo_executor_options){.workers = 3}});
    precedo_future *futures[100];
    for (int i = 0; i < 100; i++) {
        char input[12];
        snprintf(input, sizeof input, "%d", i);
        futures[i] = submit("square_but_13", input, (precedo_job){0});
    }
    assert_failure(futures[13], PRECEDO_CHILD_DIED, "\"square_but_13\" was killed by SIGABRT");
    for (long i = 0; i < 100; i++)
        if (i != 13) cr_assert_eq(number_from(futures[i], PRECEDO_OK), i * i);
}

Test(crash, the_message_names_the_signal_or_the_exit_code) {
    start((precedo_processes_options){0});
    assert_failure(submit("die", "11", (precedo_job){0}), PRECEDO_CHILD_DIED, "SIGSEGV (Segmentation fault)");
    assert_failure(submit("die", "9", (precedo_job){0}), PRECEDO_CHILD_DIED,
                   "SIGKILL (perhaps for lack of memory)");
    assert_failure(submit("die", "40", (precedo_job){0}), PRECEDO_CHILD_DIED, "signal 40");
    assert_failure(submit("leave", "3", (precedo_job){0}), PRECEDO_CHILD_DIED, "exited with code 3");
    assert_failure(submit("leave", "0", (precedo_job){0}), PRECEDO_CHILD_DIED, "exited with code 0");
}

Test(crash, is_retried_in_a_new_child) {
    start((precedo_processes_options){0});
    cr_assert_eq(number_from(submit("die_until_attempt", "3", (precedo_job){.retries = 2}), PRECEDO_OK), 3);
}

Test(crash, deaths_in_a_row_are_spaced_out) {
    start((precedo_processes_options){0});
    const instant began = clock_now();
    assert_failure(submit("leave", "1", (precedo_job){.retries = 9}), PRECEDO_CHILD_DIED, "code 1");
    cr_assert_geq(clock_now() - began, PRECEDO_MS(1 + 2 + 4 + 8 + 16 + 32 + 64 + 128));
}

Test(crash, of_an_idle_child_is_reaped_at_once_and_fails_no_job) {
    start((precedo_processes_options){0});
    for (int round = 0; round < 20; round++) {
        const pid_t pid = (pid_t)ask("tell_pid", "");
        cr_assert_eq(kill(pid, SIGKILL), 0);
        await_gone(pid);
        cr_assert_eq(ask("count_calls", ""), 1);
    }
}

Test(crash, an_interrupt_kills_a_deaf_child_only_after_the_grace_period) {
    start((precedo_processes_options){.grace = PRECEDO_MS(50)});
    const long pid = ask("tell_pid", "");
    precedo_future *const future = once_under_way(submit("hang", "", (precedo_job){0}));
    const instant began = clock_now();
    cr_assert_eq(precedo_future_cancel_and_wait(future, NULL), PRECEDO_CANCELLED);
    cr_assert_geq(clock_now() - began, PRECEDO_MS(50));
    cr_assert_eq(kill((pid_t)pid, 0), -1);
    cr_assert_neq(ask("tell_pid", ""), pid);
    precedo_future_release(future);
}

Test(crash, a_child_that_heeds_a_stop_is_kept) {
    start((precedo_processes_options){0});
    const long pid = ask("tell_pid", "");
    precedo_future *const future =
        submit("sleep_until_stopped", "", (precedo_job){.run_limit = PRECEDO_MS(5)});
    cr_assert_eq(precedo_future_get(future, NULL), PRECEDO_OVERRAN);
    cr_assert_eq(ask("tell_pid", ""), pid);
    precedo_future_release(future);
}

Test(crash, a_run_limit_ends_a_hung_child_and_a_frozen_one) {
    start((precedo_processes_options){.grace = -1});
    static const precedo_call calls[] = {{"hang", "", 0}, {"die", "19", 2}};
    for (size_t i = 0; i < 2; i++) {
        precedo_future *const future =
            submit(calls[i].handler, calls[i].input, (precedo_job){.run_limit = PRECEDO_MS(20)});
        cr_assert_eq(precedo_future_get(future, NULL), PRECEDO_OVERRAN);
        precedo_future_release(future);
        cr_assert_eq(ask("tell_stop", ""), false);
    }
}

Test(crash, an_abort_ends_a_hung_child) {
    start((precedo_processes_options){.grace = PRECEDO_MS(1)});
    precedo_future *const future = once_under_way(submit("hang", "", (precedo_job){0}));
    precedo_executor_shutdown(precedo_processes_executor(processes), PRECEDO_ABORT);
    cr_assert_eq(precedo_future_get(future, NULL), PRECEDO_CANCELLED);
    precedo_future_release(future);
}

Test(crash, a_child_that_hangs_on_its_way_out_is_killed) {
    start((precedo_processes_options){
        .arguments = (const char *[]){"hang-at-exit", NULL}, .grace = PRECEDO_MS(10), .recycle_after = 1});
    const pid_t pid = (pid_t)ask("tell_pid", "");
    cr_assert_eq(kill(pid, 0), -1);
}

Test(crash, a_child_that_overwrites_its_channel_is_replaced) {
    start((precedo_processes_options){0});
    assert_failure(submit("scribble", "255", (precedo_job){0}), PRECEDO_CHILD_DIED, "malformed frame");
    assert_failure(submit("scribble", "1", (precedo_job){0}), PRECEDO_CHILD_DIED, "malformed frame");
    cr_assert_eq(ask("count_calls", ""), 1);
}

#ifndef SANITIZED /* A sanitizer cannot run without address space. */
Test(crash, a_child_with_no_memory_for_an_input_says_so_and_carries_on) {
    start((precedo_processes_options){0});
    assert_output(submit("lose_memory", "", (precedo_job){0}), PRECEDO_OK, "");
    static char input[4 << 20];
    memset(input, 'x', sizeof input - 1);
    assert_failure(submit("echo", input, (precedo_job){0}), ENOMEM, "no memory for the input");
    assert_output(submit("echo", "small", (precedo_job){0}), PRECEDO_OK, "small");
}
#endif

Test(crash, jobs_fail_while_no_child_can_start_and_then_recover) {
    char path[] = "/tmp/precedo-test-XXXXXX";
    cr_assert_eq(close(mkstemp(path)), 0);
    start((precedo_processes_options){.arguments = (const char *[]){"need-file", path, NULL}});
    cr_assert_eq(unlink(path), 0);
    assert_failure(submit("leave", "1", (precedo_job){0}), PRECEDO_CHILD_DIED, "code 1");
    for (int i = 0; i < 3; i++)
        assert_failure(submit("echo", "", (precedo_job){0}), PRECEDO_NO_CHILD, "exited with code 5 before");

    cr_assert_eq(symlink("/", path), 0);
    cr_assert_eq(ask("count_calls", ""), 1);
    cr_assert_eq(unlink(path), 0);
}

Test(crash, ending_the_main_thread_is_an_exit) {
    start((precedo_processes_options){0});
    assert_failure(submit("end_thread", "", (precedo_job){.run_limit = PRECEDO_SECONDS(10)}),
                   PRECEDO_CHILD_DIED, "exited with code 0");
}

Test(crash, a_child_that_hangs_as_it_starts_is_replaced_even_if_no_job_waits_that_long) {
    char path[] = "/tmp/precedo-test-XXXXXX";
    cr_assert(close(mkstemp(path)) == 0 && unlink(path) == 0);
    start((precedo_processes_options){.arguments = (const char *[]){"stall-for-file", path, NULL},
                                      .start_limit = PRECEDO_SECONDS(2)});
    cr_assert_eq(symlink("/", path), 0);
    assert_failure(submit("leave", "1", (precedo_job){0}), PRECEDO_CHILD_DIED, "code 1");

    precedo_status status = PRECEDO_CANCELLED;
    for (int i = 0; i < 100 && status == PRECEDO_CANCELLED; i++) {
        precedo_future *const future = submit("echo", "", (precedo_job){0});
        precedo_future_get_for(future, PRECEDO_MS(50), NULL);
        status = precedo_future_cancel_and_wait(future, NULL);
        precedo_future_release(future);
    }
    cr_assert_neq(status, PRECEDO_CANCELLED);
    cr_assert_eq(ask("tell_stop", ""), false);
}

Test(crash, a_slow_exit_is_not_charged_to_the_last_job) {
    start((precedo_processes_options){
        .arguments = (const char *[]){"hang-at-exit", NULL}, .grace = PRECEDO_MS(700), .recycle_after = 1});
    assert_output(submit("echo", "done", (precedo_job){.run_limit = PRECEDO_MS(500)}), PRECEDO_OK, "done");
}

Test(crash, a_slow_start_is_not_charged_to_the_next_job_which_keeps_its_limit) {
    start((precedo_processes_options){
        .program = "sh",
        .arguments = (const char *[]){"-c", "sleep 0.7; exec \"$0\"", TEST_PROGRAM, NULL},
        .recycle_after = 1});
    const precedo_job limited = {.run_limit = PRECEDO_MS(500)};
    cr_assert_eq(ask("count_calls", ""), 1);
    assert_output(submit("echo", "done", limited), PRECEDO_OK, "done");
    cr_assert_eq(number_from(submit("sleep_until_stopped", "", limited), PRECEDO_OVERRAN), PRECEDO_CANCELLED);
}
