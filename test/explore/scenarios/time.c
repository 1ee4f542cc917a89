/* Delays, time limits, retries and periods, with timers that fire at any step. */
#include "os/clock.h"
#include "probe.h"

/* An executor whose timer thread is running, and asleep with nothing to do. */
static precedo_executor *executor_with_timer(void) {
    struct probe starter = {.executor = EXECUTOR(.workers = 1), .job.run_limit = TOO_LONG};
    thread_submit_and_finish(&starter);
    machine_settle();
    return starter.executor;
}

SCENARIO(delay, starts_the_timer_thread_once, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe mine = {.executor = executor, .job.delay = TICK};
    struct probe theirs = {.executor = executor, .job.delay = 2 * TICK};
    machine_explore(true);
    const thread_handle other = spawn(thread_submit_and_finish, &theirs);
    thread_submit_and_finish(&mine);
    thread_join(other);
    executor_end(executor);
}

/* The timer thread is on its way to sleep for the first job when the second comes. */
SCENARIO(delay, earlier_timer_against_timer_thread, SMALL) {
    precedo_executor *const executor = executor_with_timer();
    struct probe late = {.executor = executor, .job.delay = TOO_LONG};
    struct probe soon = {.executor = executor, .detached = true, .job.delay = TICK};
    machine_explore(true);
    probe_submit(&late);
    const instant submitted_at = clock_now();
    probe_submit(&soon);
    gate_pass(&soon.has_run);
    machine_explore(false);
    CHECK(clock_now() >= submitted_at + TICK && precedo_future_cancel(late.future, false));
    probe_finish(&late);
    executor_end(executor);
}

static void cancel_during_delay(precedo_duration delay) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true, .job.delay = delay};
    probe_submit(&job);
    machine_settle();
    machine_explore(true);
    const bool cancelled = EITHER(precedo_future_cancel(job.future, false));
    CHECK_STATUS(probe_finish(&job), cancelled ? PRECEDO_CANCELLED : PRECEDO_OK);
    executor_end(job.executor);
}

SCENARIO(delay, against_cancel, SMALL) {
    cancel_during_delay(TICK);
}

/* Such a timer is moved from one queue to another on its way to being due. */
SCENARIO(delay, distant_against_cancel, SMALL) {
    cancel_during_delay(HORIZON / 6);
}

SCENARIO(delay, against_destroy, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .detached = true, .job.delay = TICK};
    probe_submit(&job);
    machine_settle();
    machine_explore(true);
    CHECK_OK(precedo_executor_destroy(job.executor));
    CHECK(job.runs == 1);
}

static int body_submit_other_and_get(struct probe *self) {
    thread_submit_and_finish(self->other);
    return 0;
}

/* A worker of low OS priority has its own timer thread start another executor's. */
SCENARIO(delay, timer_thread_started_on_an_errand, SMALL) {
    struct probe delayed = {.executor = EXECUTOR(.workers = 1), .job.delay = TICK};
    struct probe job = {
        .executor = EXECUTOR(.worker_nice = 1), .body = body_submit_other_and_get, .other = &delayed};
    machine_explore(true);
    thread_submit_and_finish(&job);
    executor_end(job.executor);
    executor_end(delayed.executor);
}

SCENARIO(expiry, against_start, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe holder = {.executor = executor, .detached = true};
    struct probe job = {.executor = executor, .owns = true, .job.start_within = TICK};
    probe_hold_worker(&holder);
    probe_submit(&job);
    machine_settle();
    gate_open(&holder.gate);
    machine_explore(true);
    const precedo_status status = probe_finish(&job);
    CHECK_STATUS(status, EITHER(job.runs) ? PRECEDO_OK : PRECEDO_EXPIRED);
    executor_end(executor);
}

SCENARIO(expiry, against_cancel, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true, .job.start_within = TICK};
    precedo_executor_pause(job.executor);
    probe_submit(&job);
    machine_settle();
    machine_explore(true);
    const bool cancelled = EITHER(precedo_future_cancel(job.future, false));
    CHECK_STATUS(probe_finish(&job), cancelled ? PRECEDO_CANCELLED : PRECEDO_EXPIRED);
    executor_end(job.executor);
}

SCENARIO(overrun, against_return, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true, .job.run_limit = TICK};
    probe_hold_worker(&job);
    gate_open(&job.gate);
    machine_explore(true);
    const precedo_status status = probe_finish(&job);
    CHECK(EITHER(status == PRECEDO_OVERRAN) ? clock_now() > TICK : status == PRECEDO_OK);
    executor_end(job.executor);
}

static void count_stop(void *arg) {
    struct probe *const context = arg;
    data_write(&context->data, context->data + 1);
}

static int body_sleep_with_stop_callback(struct probe *self) {
    precedo_on_stop(count_stop, self->other);
    return body_sleep_until_stopped(self);
}

SCENARIO(overrun, against_cancel, SMALL) {
    struct probe context = {0};
    struct probe job = {.executor = EXECUTOR(.workers = 1),
                        .body = body_sleep_with_stop_callback,
                        .other = &context,
                        .job.run_limit = TICK};
    probe_hold_worker(&job);
    machine_explore(true);
    const bool cancelled = EITHER(precedo_future_cancel(job.future, true));
    CHECK_STATUS(probe_finish(&job), cancelled ? PRECEDO_CANCELLED : PRECEDO_OVERRAN);
    CHECK(data_read(&context.data) == 1);
    executor_end(job.executor);
}

static int body_fail_once(struct probe *self) {
    gate_pass(&self->gate);
    CHECK(precedo_attempt() == self->runs);
    return self->runs == 1 ? precedo_fail(1, "try again") : 0;
}

static void cancel_during_retry(precedo_duration delay) {
    struct probe job = {.executor = EXECUTOR(.workers = 1),
                        .owns = true,
                        .body = body_fail_once,
                        .job = {.retries = 1, .retry_delay = delay}};
    probe_hold_worker(&job);
    gate_open(&job.gate);
    machine_explore(true);
    const bool cancelled = precedo_future_cancel(job.future, true);
    CHECK_STATUS(probe_get(&job), cancelled ? PRECEDO_CANCELLED : PRECEDO_OK);
    CHECK(precedo_future_attempts(job.future) == job.runs);
    EITHER(job.runs == 2);
    precedo_future_release(job.future);
    executor_end(job.executor);
    CHECK(job.result_drops == job.runs);
}

SCENARIO(retry, at_once_against_cancel, SMALL) {
    cancel_during_retry(0);
}

SCENARIO(retry, after_a_delay_against_cancel, SMALL) {
    cancel_during_retry(TICK);
}

SCENARIO(retry, on_another_worker, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 2), .body = body_fail_once, .job.retries = 1};
    probe_hold_worker(&job);
    gate_open(&job.gate);
    machine_explore(true);
    CHECK_OK(probe_finish(&job));
    CHECK(job.runs == 2);
    executor_end(job.executor);
}

/* Whichever comes first, the drain must not wait for a retry that is never due. */
SCENARIO(retry, endless_delay_against_drain, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1),
                        .owns = true,
                        .body = body_fail_once,
                        .job = {.retries = 1, .retry_delay = PRECEDO_FOREVER}};
    probe_hold_worker(&job);
    gate_open(&job.gate);
    machine_explore(true);
    precedo_executor_shutdown(job.executor, PRECEDO_DRAIN);
    CHECK_STATUS(probe_finish(&job), PRECEDO_CANCELLED);
    executor_end(job.executor);
}

/* It gives up at last, since a schedule may keep the other thread off for any number of periods. */
static int body_fail_third_run(struct probe *self) {
    return self->runs == 3;
}

SCENARIO(period, against_drain, SMALL) {
    struct probe job = {
        .executor = executor_with_timer(), .owns = true, .body = body_fail_third_run, .job.period = TICK};
    probe_submit(&job);
    machine_explore(true);
    precedo_executor_shutdown(job.executor, PRECEDO_DRAIN);
    const unsigned runs_by_then = job.runs;
    const precedo_status status = probe_finish(&job);
    CHECK_STATUS(status, job.runs == 3 ? PRECEDO_FAILED : PRECEDO_CANCELLED);
    CHECK(job.runs <= runs_by_then + 1);
    EITHER(job.runs);
    executor_end(job.executor);
}
