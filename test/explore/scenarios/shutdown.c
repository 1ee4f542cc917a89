/* Submit, cancel, get and waits for idleness against pause, shutdown and destroy. */
#include "probe.h"

SCENARIO(shutdown, drain_against_submit, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true};
    machine_explore(true);
    const thread_handle other = spawn(thread_submit, &job);
    precedo_executor_shutdown(job.executor, PRECEDO_DRAIN);
    CHECK_OK(precedo_executor_wait_idle(job.executor, TOO_LONG));
    const unsigned runs_when_idle = job.runs;
    thread_join(other);
    if (EITHER(job.submitted == PRECEDO_OK)) {
        CHECK(runs_when_idle == 1);
        CHECK_OK(probe_finish(&job));
    } else {
        CHECK_STATUS(job.submitted, PRECEDO_SHUTDOWN);
    }
    executor_end(job.executor);
}

SCENARIO(shutdown, abort_against_submit, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true, .body = body_sleep_until_stopped};
    machine_explore(true);
    const thread_handle other = spawn(thread_abort, job.executor);
    if (EITHER(probe_try_submit(&job) == PRECEDO_OK)) CHECK_STATUS(probe_finish(&job), PRECEDO_CANCELLED);
    EITHER(job.runs);
    thread_join(other);
    executor_end(job.executor);
}

SCENARIO(shutdown, abort_against_cancel_and_get, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true};
    probe_submit(&job);
    machine_explore(true);
    const thread_handle other = spawn(thread_abort, job.executor);
    const bool cancelled = EITHER(precedo_future_cancel(job.future, false));
    const precedo_status status = probe_finish(&job);
    CHECK(status == PRECEDO_CANCELLED || (status == PRECEDO_OK && !cancelled));
    thread_join(other);
    executor_end(job.executor);
}

static int body_submit_other(struct probe *self) {
    gate_pass(&self->gate);
    probe_try_submit(self->other);
    return 0;
}

SCENARIO(shutdown, drain_takes_a_jobs_submit, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe child = {.executor = executor, .detached = true};
    struct probe parent = {
        .executor = executor, .detached = true, .body = body_submit_other, .other = &child};
    probe_hold_worker(&parent);
    gate_open(&parent.gate);
    machine_explore(true);
    CHECK_OK(precedo_executor_destroy(executor));
    CHECK(child.submitted == PRECEDO_OK && child.runs == 1 && data_read(&child.data));
}

SCENARIO(destroy, against_get, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true};
    probe_submit(&job);
    machine_explore(true);
    const thread_handle other = spawn(thread_destroy, job.executor);
    CHECK_OK(probe_finish(&job));
    thread_join(other);
    CHECK(job.result_drops == 1);
}

SCENARIO(destroy, against_cancel, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true};
    probe_submit(&job);
    machine_explore(true);
    const thread_handle other = spawn(thread_interrupt, &job);
    CHECK_OK(precedo_executor_destroy(job.executor));
    CHECK(precedo_future_is_done(job.future));
    thread_join(other);
    EITHER(probe_finish(&job) == PRECEDO_OK);
}

static void *thread_steer(void *future) {
    precedo_future_set_priority(future, PRECEDO_INTERACTIVE);
    precedo_future_cancel(future, false);
    return NULL;
}

/* The straggler finds the executor's memory in use again, with other options. */
SCENARIO(destroy, and_create_against_steering, LARGE) {
    struct probe old = {.executor = EXECUTOR(.workers = 1)};
    struct probe fresh = {0};
    probe_submit(&old);
    machine_explore(true);
    const thread_handle other = spawn(thread_steer, old.future);
    CHECK_OK(precedo_executor_destroy(old.executor));
    CHECK_OK(
        precedo_executor_create(&(precedo_executor_options){.workers = 1, .max_queued = 1}, &fresh.executor));
    thread_submit_and_finish(&fresh);
    thread_join(other);
    probe_finish(&old);
    executor_end(fresh.executor);
}

/* The job has run, so its submit has been accepted, but that call may not have returned. */
SCENARIO(destroy, against_the_end_of_a_submit, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe holder = {.executor = executor, .detached = true};
    struct probe job = {.executor = executor, .detached = true};
    probe_hold_worker(&holder);
    gate_open(&holder.gate);
    machine_explore(true);
    const thread_handle other = spawn(thread_submit, &job);
    gate_pass(&job.has_run);
    CHECK_OK(precedo_executor_destroy(executor));
    thread_join(other);
}

static void *thread_wait_idle(void *executor) {
    CHECK_OK(precedo_executor_wait_idle(executor, TOO_LONG));
    return NULL;
}

/* If destroy left first, the waiter would wake in the next executor, which is never idle. */
SCENARIO(destroy, waits_for_a_blocked_wait_idle, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .detached = true};
    probe_hold_worker(&job);
    const thread_handle waiter = spawn(thread_wait_idle, job.executor);
    machine_settle();
    gate_open(&job.gate);
    machine_explore(true);
    CHECK_OK(precedo_executor_destroy(job.executor));
    struct probe next = {.detached = true, .body = body_pass_gate};
    CHECK_OK(precedo_executor_create(&(precedo_executor_options){.workers = 1}, &next.executor));
    probe_submit(&next);
    thread_join(waiter);
    gate_open(&next.gate);
    executor_end(next.executor);
}

SCENARIO(idle, against_finish, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .detached = true, .owns = true};
    machine_explore(true);
    probe_submit(&job);
    if (EITHER(precedo_executor_wait_idle(job.executor, TICK) != PRECEDO_OK)) thread_wait_idle(job.executor);
    CHECK(job.arg_drops == 1 && job.result_drops == 1 && data_read(&job.data));
    executor_end(job.executor);
}

static void *thread_resume(void *executor) {
    precedo_executor_resume(executor);
    return NULL;
}

SCENARIO(pause, against_submit, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1)};
    struct probe later = {.executor = job.executor, .detached = true};
    machine_explore(true);
    const thread_handle other = spawn(thread_submit, &job);
    precedo_executor_pause(job.executor);
    probe_submit(&later);
    thread_join(other);
    machine_explore(false);
    machine_settle();
    CHECK(!later.runs);
    EITHER(job.runs);
    precedo_executor_resume(job.executor);
    gate_pass(&later.has_run);
    CHECK_OK(probe_finish(&job));
    executor_end(job.executor);
}

SCENARIO(pause, resume_against_submit, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .detached = true};
    precedo_executor_pause(job.executor);
    machine_explore(true);
    const thread_handle other = spawn(thread_resume, job.executor);
    probe_submit(&job);
    gate_pass(&job.has_run);
    thread_join(other);
    executor_end(job.executor);
}

static void *thread_pause(void *executor) {
    precedo_executor_pause(executor);
    return NULL;
}

SCENARIO(pause, against_drain, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1)};
    probe_submit(&job);
    machine_explore(true);
    const thread_handle other = spawn(thread_pause, job.executor);
    precedo_executor_shutdown(job.executor, PRECEDO_DRAIN);
    CHECK_OK(probe_finish(&job));
    thread_join(other);
    executor_end(job.executor);
}
