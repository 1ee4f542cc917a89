/* What the child of a fork may do with what it inherits. */
#include <string.h>

#include "scene.h"

TestSuite(fork, .timeout = 60);

static precedo_future *queued;
static precedo_future *ended;

static void use_a_new_executor(void *unused) {
    (void)unused;
    precedo_executor *const own = EXECUTOR(.workers = 2);
    REQUIRE_OK(finish(submit(own, 0, job_echo, NULL)));
    precedo_future *const delayed = SUBMIT(own, .run = job_echo, .delay = 1000);
    REQUIRE_OK(finish(submit(own, 0, job_get, delayed)));
    precedo_future_release(delayed);
    end_executor(own);
}

static void use_inherited_executor(void) {
    precedo_future *future = queued;
    REQUIRE_STATUS(precedo_submit(executor, 0, job_forbidden, NULL, &future), PRECEDO_FORKED);
    REQUIRE(!future);
    REQUIRE_STATUS(precedo_submit_job(executor, &(precedo_job){job_forbidden, .delay = 1}, NULL),
                   PRECEDO_FORKED);
    REQUIRE_STATUS(precedo_executor_wait_idle(executor, PRECEDO_FOREVER), PRECEDO_FORKED);
    precedo_executor_pause(executor);
    precedo_executor_resume(executor);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    REQUIRE(precedo_executor_failures(executor, &(precedo_failure){0}, 1, NULL) == 0);
    REQUIRE_STATUS(precedo_executor_destroy(executor), PRECEDO_FORKED);
}

static void use_inherited_futures(void) {
    size_t ahead;
    REQUIRE_STATUS(precedo_future_get(queued, NULL), PRECEDO_FORKED);
    REQUIRE_STATUS(precedo_future_get_for(queued, HOUR, NULL), PRECEDO_FORKED);
    REQUIRE_STATUS(precedo_future_cancel_and_wait(queued, NULL), PRECEDO_FORKED);
    REQUIRE_STATUS(precedo_future_set_priority(queued, 1), PRECEDO_FORKED);
    REQUIRE_STATUS(precedo_future_position(queued, &ahead), PRECEDO_FORKED);
    REQUIRE(!precedo_future_cancel(queued, true) && !precedo_future_is_done(queued));
    REQUIRE(precedo_future_priority(queued) == 4 && precedo_future_attempts(queued) == 0);
    REQUIRE(!precedo_future_is_running(queued));
    precedo_future_retain(queued);
    precedo_future_release(queued);
    precedo_future_release(queued);

    REQUIRE_OK(precedo_future_get(ended, NULL));
    precedo_future_release(ended);
}

static void use_everything(void *generations) {
    use_inherited_executor();
    use_inherited_futures();
    use_a_new_executor(NULL);
    REQUIRE(strcmp(trail_take(), "") == 0);
    if (generations) REQUIRE(passes_in_child(use_everything, NULL));
}

Test(fork, inherited_objects_refuse_or_do_nothing_and_new_ones_work) {
    START(.workers = 1);
    cr_assert_eq(run_job(job_fail, NULL), PRECEDO_FAILED);
    ended = SUBMIT(executor, job_echo, MARK("r"), .drop_result = mark_call);
    hold_all(executor);
    queued = SUBMIT(executor, job_mark, MARK("q"), 4, .drop_arg = mark_call);
    end_executor(EXECUTOR(.workers = 1));

    cr_assert(passes_in_child(use_everything, &gate));
    gate_open(&gate);
    cr_assert(finish(queued) == PRECEDO_OK && finish(ended) == PRECEDO_OK);
    cr_assert_str_eq(end_scene(), "qqr");
}

static void be_no_worker(void *unused) {
    REQUIRE(precedo_worker_index() == -1 && precedo_attempt() == 0 && !precedo_should_yield());
    use_inherited_executor();
    use_a_new_executor(unused);
}

static int fork_from_job(void *arg, void **result) {
    (void)result;
    return !passes_in_child(be_no_worker, arg);
}

Test(fork, the_child_of_a_job_is_no_worker) {
    START(.workers = 1);
    cr_assert_eq(run_job(fork_from_job, NULL), PRECEDO_OK);
    end_scene();
}

static atomic_bool enough;

static precedo_status keep_the_locks_busy(void *unused) {
    while (!enough) use_a_new_executor(unused);
    return PRECEDO_OK;
}

Test(fork, locks_that_the_parent_held_do_not_matter) {
    struct caller callers[2];
    for (size_t i = 0; i < 2; i++) caller_start(&callers[i], keep_the_locks_busy, NULL);
    for (int i = 0; i < 30; i++) cr_assert(passes_in_child(use_a_new_executor, NULL));
    enough = true;
    for (size_t i = 0; i < 2; i++) caller_join(&callers[i]);
}
