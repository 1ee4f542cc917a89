/* Creating a set of processes, and the executor's features seen through it. */
#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/fixture.h"

TestSuite(set, .timeout = 60, .fini = finish);

static void assert_refused(precedo_processes_options options, precedo_status status, const char *cause) {
    char error[PRECEDO_ERROR_SIZE];
    options.error = error;
    processes = (precedo_processes *)(void *)&options;
    cr_assert_eq(precedo_processes_create(&options, &processes), status, "%s", error);
    cr_assert_null(processes);
    cr_assert(strstr(error, cause), "\"%s\" lacks \"%s\"", error, cause);
    assert_no_children();
}

Test(set, a_program_that_forgot_child_main_starts_no_copy_of_itself) {
    assert_refused((precedo_processes_options){0}, PRECEDO_INVALID,
                   "call precedo_child_main() at the top of main");
    cr_assert_eq(precedo_processes_create(NULL, &processes), PRECEDO_INVALID);
}

Test(set, a_program_that_cannot_serve_is_named_with_the_cause) {
    assert_refused((precedo_processes_options){.program = "/no/such/model"}, PRECEDO_FAILED,
                   "cannot start /no/such/model: No such file or directory");
    assert_refused((precedo_processes_options){.program = "false"}, PRECEDO_FAILED,
                   "false exited with code 1 before it called precedo_child_main()");
    assert_refused((precedo_processes_options){.program = "sleep",
                                               .arguments = (const char *[]){"100", NULL},
                                               .start_limit = PRECEDO_MS(20)},
                   PRECEDO_FAILED, "sleep did not call precedo_child_main() within 0.02 s");
}

Test(set, a_wrapper_must_exec_the_program) {
    const char *arguments[] = {"-c", "\"$0\"; exit", TEST_PROGRAM, NULL};
    assert_refused((precedo_processes_options){.program = "sh", .arguments = arguments}, PRECEDO_FAILED,
                   "must exec");
    arguments[1] = "exec \"$0\"";
    start((precedo_processes_options){.program = "sh", .arguments = arguments});
    cr_assert_eq(ask("count_calls", ""), 1);
}

Test(set, bad_options_are_named) {
    assert_refused((precedo_processes_options){.program = ""}, PRECEDO_INVALID, "empty");
    assert_refused((precedo_processes_options){.program = TEST_PROGRAM, .start_limit = -1}, PRECEDO_INVALID,
                   "start_limit");
    assert_refused((precedo_processes_options){.program = TEST_PROGRAM,
                                               .executor = &(precedo_executor_options){.worker_nice = -1}},
                   PRECEDO_INVALID, "executor option");
    cr_assert_eq(precedo_processes_create(NULL, NULL), PRECEDO_INVALID);
    cr_assert_eq(precedo_processes_submit(NULL, &(precedo_call){.handler = "echo"}, NULL, NULL),
                 PRECEDO_INVALID);
}

struct hook_counts {
    int failing_worker;
    _Atomic int starts, stops, failures;
};

static int count_start(void *context, int worker_index) {
    struct hook_counts *const counts = context;
    if (worker_index == counts->failing_worker) return 1;
    counts->starts++;
    return 0;
}

static void count_stop(void *context, int worker_index) {
    (void)worker_index;
    ((struct hook_counts *)context)->stops++;
}

static void count_failure(void *context, const precedo_failure *failure) {
    ((struct hook_counts *)context)->failures += failure->code == PRECEDO_CHILD_DIED;
}

Test(set, the_callers_hooks_run_with_their_context_and_in_pairs) {
    struct hook_counts counts = {.failing_worker = -1};
    const precedo_executor_options executor = {.workers = 3,
                                               .context = &counts,
                                               .on_worker_start = count_start,
                                               .on_worker_stop = count_stop,
                                               .on_failure = count_failure};
    start((precedo_processes_options){.executor = &executor});
    assert_failure(submit("leave", "1", (precedo_job){0}), PRECEDO_CHILD_DIED, "code 1");
    finish();
    cr_assert(counts.starts == 3 && counts.stops == 3 && counts.failures == 1);

    assert_refused((precedo_processes_options){.executor = &executor, .program = "false"}, PRECEDO_FAILED,
                   "false");
    counts.failing_worker = 1;
    assert_refused((precedo_processes_options){.executor = &executor, .program = TEST_PROGRAM},
                   PRECEDO_FAILED, "on_worker_start");
    cr_assert_eq(counts.starts, counts.stops);
}

Test(set, calls_run_in_order_of_priority) {
    start((precedo_processes_options){0});
    precedo_executor_pause(precedo_processes_executor(processes));
    precedo_future *futures[30];
    for (int i = 0; i < 30; i++) futures[i] = submit("count_calls", "", (precedo_job){.priority = -(i % 3)});
    precedo_executor_resume(precedo_processes_executor(processes));
    for (int i = 0; i < 30; i++)
        cr_assert_eq(number_from(futures[i], PRECEDO_OK), (2 - i % 3) * 10 + i / 3 + 1);
}

Test(set, an_urgent_worker_has_a_child_of_its_own_that_is_not_niced) {
    const int nice = getpriority(PRIO_PROCESS, 0);
    start((precedo_processes_options){
        .executor = &(precedo_executor_options){.workers = 1, .urgent_workers = 1, .worker_nice = 2}});
    for (int generation = 0; generation < 2; generation++) {
        cr_assert_eq(ask("tell_nice", ""), nice < 18 ? nice + 2 : 19);
        assert_failure(submit("leave", "1", (precedo_job){0}), PRECEDO_CHILD_DIED, "code 1");
    }
    precedo_future *const batch = once_under_way(submit("sleep_until_stopped", "", (precedo_job){0}));
    const precedo_job urgent = {.priority = PRECEDO_INTERACTIVE};
    cr_assert_eq(number_from(submit("tell_nice", "", urgent), PRECEDO_OK), nice);
    cr_assert_eq(number_from(submit("tell_worker", "", urgent), PRECEDO_OK), 1);
    cr_assert(precedo_future_cancel(batch, true));
    precedo_future_release(batch);
}

Test(set, a_child_keeps_its_globals_until_it_is_recycled) {
    start((precedo_processes_options){.recycle_after = 3});
    for (long i = 0; i < 10; i++) cr_assert_eq(ask("count_calls", ""), i % 3 + 1);
}

static int run_twice(void *set, void **result) {
    precedo_bytes *first = NULL;
    precedo_bytes *second = NULL;
    int code = precedo_processes_run(set, &(precedo_call){"square_but_13", "3", 1}, &first);
    if (!code)
        code =
            precedo_processes_run(set, &(precedo_call){"square_but_13", first->data, first->size}, &second);
    precedo_bytes_free(first);
    *result = second;
    return code;
}

Test(set, a_plain_job_may_make_calls_but_only_on_the_sets_own_executor) {
    start((precedo_processes_options){0});
    const precedo_job job = {.run = run_twice, .arg = processes, .drop_result = precedo_bytes_free};
    precedo_future *future = NULL;
    cr_assert_eq(precedo_submit_job(precedo_processes_executor(processes), &job, &future), PRECEDO_OK);
    cr_assert_eq(number_from(future, PRECEDO_OK), 81);

    precedo_processes *const first = processes;
    start((precedo_processes_options){0});
    cr_assert_eq(precedo_submit_job(precedo_processes_executor(processes), &job, &future), PRECEDO_OK);
    assert_failure(future, EPERM, "own executor");
    void *result = NULL;
    cr_assert_eq(run_twice(first, &result), EPERM);
    cr_assert_eq(precedo_processes_destroy(first), PRECEDO_OK);
}

Test(set, a_forked_copy_of_the_host_leaves_the_children_alone) {
    start((precedo_processes_options){0});
    cr_assert_eq(ask("count_calls", ""), 1);
    const pid_t copy = fork();
    if (copy == 0)
        _exit(precedo_processes_submit(processes, &(precedo_call){.handler = "echo"}, NULL, NULL) !=
                  PRECEDO_FORKED ||
              precedo_processes_destroy(processes) != PRECEDO_FORKED);
    int status = -1;
    cr_assert(waitpid(copy, &status, 0) == copy && status == 0);
    cr_assert_eq(ask("count_calls", ""), 2);
}
