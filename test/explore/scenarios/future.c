/* A job's end against get, release, cancel and a change of priority. */
#include "probe.h"

SCENARIO(finish, against_two_gets, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1)};
    probe_hold_worker(&job);
    machine_explore(true);
    const thread_handle other = spawn(thread_get, &job);
    gate_open(&job.gate);
    CHECK_OK(probe_get(&job));
    thread_join(other);
    precedo_future_release(job.future);
    executor_end(job.executor);
}

SCENARIO(finish, against_timed_get, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1)};
    machine_explore(true);
    probe_submit(&job);
    void *result = &result;
    const precedo_status status = precedo_future_get_for(job.future, TICK, &result);
    if (EITHER(status == PRECEDO_TIMEOUT))
        CHECK(!result);
    else
        CHECK(status == PRECEDO_OK && result == &job && data_read(&job.data));
    CHECK_OK(probe_finish(&job));
    executor_end(job.executor);
}

SCENARIO(finish, against_poll, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1)};
    machine_explore(true);
    probe_submit(&job);
    if (EITHER(precedo_future_is_done(job.future))) CHECK(data_read(&job.data) == 2);
    precedo_future_release(job.future);
    gate_pass(&job.has_run);
    executor_end(job.executor);
}

static void *thread_release(void *future) {
    precedo_future_progress(future);
    CHECK(precedo_future_tag(future) == 7);
    precedo_future_release(future);
    return NULL;
}

/* Any of three threads may be the last to let go. */
SCENARIO(finish, against_two_releases, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true, .job = {.tag = 7, .label = "kept"}};
    probe_hold_worker(&job);
    precedo_future_retain(job.future);
    gate_open(&job.gate);
    machine_explore(true);
    const thread_handle other = spawn(thread_release, job.future);
    thread_release(job.future);
    thread_join(other);
    EITHER(job.result_drops == 1);
    CHECK_OK(precedo_executor_wait_idle(job.executor, TOO_LONG));
    CHECK(job.arg_drops == 1 && job.result_drops == 1);
    executor_end(job.executor);
}

/* With nothing to drop, the worker frees the record without another look at its state. */
SCENARIO(finish, against_the_only_release, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .job.tag = 7};
    probe_hold_worker(&job);
    gate_open(&job.gate);
    machine_explore(true);
    EITHER(precedo_future_is_running(job.future));
    thread_release(job.future);
    executor_end(job.executor);
}

SCENARIO(finish, then_two_releases, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .job.tag = 7};
    probe_submit(&job);
    CHECK_OK(probe_get(&job));
    executor_end(job.executor);
    precedo_future_retain(job.future);
    machine_explore(true);
    const thread_handle other = spawn(thread_release, job.future);
    thread_release(job.future);
    thread_join(other);
}

static void *thread_take(void *arg) {
    struct probe *const job = arg;
    if (precedo_future_take(job->future)) job->other = job;
    precedo_future_release(job->future);
    return NULL;
}

SCENARIO(finish, against_take, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true};
    probe_hold_worker(&job);
    precedo_future_retain(job.future);
    gate_open(&job.gate);
    machine_explore(true);
    const thread_handle other = spawn(thread_take, &job);
    const bool taken_here = precedo_future_take(job.future) != NULL;
    precedo_future_release(job.future);
    thread_join(other);
    executor_end(job.executor);
    CHECK(EITHER(taken_here) + EITHER(job.other != NULL) + job.result_drops == 1);
}

static int body_report_and_fail(struct probe *self) {
    gate_pass(&self->gate);
    precedo_set_progress(0.5); /* This changes the word that the getter sleeps on. */
    return precedo_fail(3, "no %s", "weather");
}

SCENARIO(finish, failing_against_get, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .body = body_report_and_fail};
    probe_hold_worker(&job);
    gate_open(&job.gate);
    machine_explore(true);
    CHECK_STATUS(probe_get(&job), PRECEDO_FAILED);
    CHECK(precedo_future_error(job.future) == 3 && precedo_future_message(job.future)[3] == 'w');
    CHECK(precedo_future_progress(job.future) == 0.5);
    precedo_failure failure;
    CHECK(precedo_executor_failures(job.executor, &failure, 1, NULL) == 1 && failure.code == 3);
    precedo_future_release(job.future);
    executor_end(job.executor);
}

SCENARIO(cancel, against_start, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true};
    machine_explore(true);
    probe_submit(&job);
    if (EITHER(precedo_future_cancel(job.future, false))) {
        CHECK(precedo_future_is_cancelled(job.future) && job.arg_drops == 1);
        CHECK_STATUS(probe_finish(&job), PRECEDO_CANCELLED);
        CHECK(!job.runs);
    } else {
        CHECK_OK(probe_finish(&job));
    }
    executor_end(job.executor);
    CHECK(job.result_drops == job.runs);
}

SCENARIO(cancel, interrupt_against_finish, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true};
    machine_explore(true);
    probe_submit(&job);
    const bool cancelled = EITHER(precedo_future_cancel(job.future, true));
    CHECK_STATUS(probe_finish(&job), cancelled ? PRECEDO_CANCELLED : PRECEDO_OK);
    EITHER(cancelled && job.runs);
    executor_end(job.executor);
    CHECK(job.result_drops == job.runs);
}

static int body_sleep_then_read(struct probe *self) {
    body_sleep_until_stopped(self);
    CHECK(data_read(&self->other->data) == 1);
    return 0;
}

/* A job that sees the stop also sees what its canceller did before. */
SCENARIO(cancel, interrupt_against_sleep, SMALL) {
    struct probe note = {0};
    struct probe job = {.executor = EXECUTOR(.workers = 1), .body = body_sleep_then_read, .other = &note};
    machine_explore(true);
    probe_submit(&job);
    data_write(&note.data, 1);
    CHECK_STATUS(precedo_future_cancel_and_wait(job.future, NULL), PRECEDO_CANCELLED);
    EITHER(job.runs);
    CHECK_STATUS(probe_finish(&job), PRECEDO_CANCELLED);
    executor_end(job.executor);
}

static void *thread_cancel_and_mark(void *arg) {
    struct probe *const job = arg;
    if (precedo_future_cancel(job->future, true)) job->other = job;
    return NULL;
}

SCENARIO(cancel, twice_at_once, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true, .body = body_sleep_until_stopped};
    probe_submit(&job);
    machine_explore(true);
    const thread_handle other = spawn(thread_cancel_and_mark, &job);
    const bool mine = EITHER(precedo_future_cancel(job.future, true));
    thread_join(other);
    CHECK(mine != (job.other != NULL));
    CHECK_STATUS(probe_finish(&job), PRECEDO_CANCELLED);
    executor_end(job.executor);
}

/* The other submit has pushed its job, and may or may not have announced it. */
SCENARIO(cancel, in_the_inbox_against_submit, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe holder = {.executor = executor, .detached = true};
    struct probe mine = {.executor = executor};
    struct probe theirs = {.executor = executor};
    probe_hold_worker(&holder);
    machine_explore(true);
    const thread_handle other = spawn(thread_submit, &theirs);
    probe_submit(&mine);
    CHECK(precedo_future_cancel(mine.future, false));
    thread_join(other);
    CHECK(precedo_future_cancel(theirs.future, false));
    machine_explore(false);
    CHECK_STATUS(probe_finish(&mine), PRECEDO_CANCELLED);
    CHECK_STATUS(probe_finish(&theirs), PRECEDO_CANCELLED);
    gate_open(&holder.gate);
    executor_end(executor);
}

static void count_stop(void *arg) {
    struct probe *const job = arg;
    data_write(&job->other->data, job->other->data + 1);
    gate_open(&job->gate);
    CHECK(job->other->running); /* The context is still there. */
}

static int body_await_stop_callback(struct probe *self) {
    self->other->running = true;
    precedo_on_stop(count_stop, self);
    gate_pass(&self->gate);
    precedo_on_stop(NULL, NULL);
    machine_note(true);
    self->other->running = false;
    return 0;
}

SCENARIO(cancel, stop_callback_against_registering, SMALL) {
    struct probe context = {0};
    struct probe job = {
        .executor = EXECUTOR(.workers = 1), .body = body_await_stop_callback, .other = &context};
    machine_explore(true);
    probe_submit(&job);
    gate_pass(&job.has_run);
    CHECK(precedo_future_cancel(job.future, true));
    CHECK_STATUS(probe_finish(&job), PRECEDO_CANCELLED);
    CHECK(context.data == 1);
    executor_end(job.executor);
}

static void touch_data(void *arg) {
    struct probe *const context = arg;
    data_write(&context->data, context->data + 1);
}

static int body_leave_stop_callback(struct probe *self) {
    precedo_on_stop(touch_data, self->other);
    return body_pass_gate(self);
}

static void *thread_cancel(void *future) {
    precedo_future_cancel(future, true);
    return NULL;
}

/* The callback may not outlast the job, so the getter is free to use its context. */
SCENARIO(cancel, stop_callback_against_return, SMALL) {
    struct probe context = {0};
    struct probe job = {
        .executor = EXECUTOR(.workers = 1), .body = body_leave_stop_callback, .other = &context};
    probe_hold_worker(&job);
    gate_open(&job.gate);
    machine_explore(true);
    const thread_handle other = spawn(thread_cancel, job.future);
    const precedo_status status = probe_get(&job);
    if (EITHER(data_read(&context.data))) CHECK(status == PRECEDO_CANCELLED);
    thread_join(other);
    precedo_future_release(job.future);
    executor_end(job.executor);
}

SCENARIO(priority, change_against_start, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe holder = {.executor = executor, .detached = true};
    struct probe first = {.executor = executor, .job.priority = 1};
    struct probe second = {.executor = executor, .job.priority = 2};
    probe_hold_worker(&holder);
    probe_submit(&first);
    probe_submit(&second);
    gate_open(&holder.gate);
    machine_explore(true);
    const bool moved = EITHER(precedo_future_set_priority(first.future, 2) == PRECEDO_OK);
    CHECK(precedo_future_priority(first.future) == (moved ? 2 : 1));
    CHECK_OK(probe_finish(&first));
    CHECK_OK(probe_finish(&second));
    CHECK(moved == (second.started_as < first.started_as));
    executor_end(executor);
}

SCENARIO(priority, position_against_start_and_cancel, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe first = {.executor = executor};
    struct probe second = {.executor = executor};
    probe_submit(&first);
    probe_submit(&second);
    machine_explore(true);
    const thread_handle other = spawn(thread_cancel, first.future);
    size_t ahead = 0;
    const precedo_status status = precedo_future_position(second.future, &ahead);
    CHECK(EITHER(status == PRECEDO_OK) ? ahead <= 1 : status == PRECEDO_TOO_LATE);
    EITHER(ahead == 1);
    machine_explore(false);
    thread_join(other);
    probe_finish(&first);
    CHECK_OK(probe_finish(&second));
    executor_end(executor);
}
