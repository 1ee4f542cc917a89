/* Urgent workers and their overflow, promotion, yielding and the starvation guard. */
#include "probe.h"

#define URGENT .job.priority = PRECEDO_INTERACTIVE

SCENARIO(urgent, submit_as_worker_parks, SMALL) {
    precedo_executor *const executor = EXECUTOR(.urgent_workers = 1);
    struct probe batch = {.executor = executor, .detached = true};
    struct probe first = {.executor = executor, URGENT};
    struct probe second = {.executor = executor, .detached = true, URGENT};
    probe_hold_worker(&batch);
    machine_explore(true);
    thread_submit_and_finish(&first);
    probe_submit(&second);
    gate_pass(&second.has_run);
    machine_explore(false);
    gate_open(&batch.gate);
    executor_end(executor);
}

SCENARIO(urgent, overflow_as_ordinary_worker_parks, SMALL) {
    precedo_executor *const executor = EXECUTOR(.urgent_workers = 1);
    struct probe holder = {.executor = executor, .detached = true, URGENT};
    struct probe batch = {.executor = executor, .detached = true};
    struct probe job = {.executor = executor, .detached = true, URGENT};
    probe_hold_worker(&holder);
    probe_hold_worker(&batch);
    gate_open(&batch.gate);
    machine_explore(true);
    probe_submit(&job);
    gate_pass(&job.has_run);
    machine_explore(false);
    gate_open(&holder.gate);
    executor_end(executor);
}

static void *thread_ask_priority(void *future) {
    precedo_future_priority(future);
    return NULL;
}

/* The submit may not wait for the ordinary lock, so whoever has that must wake the worker instead. */
SCENARIO(urgent, overflow_against_a_lock_holder, SMALL) {
    precedo_executor *const executor = EXECUTOR(.urgent_workers = 1);
    struct probe holder = {.executor = executor, .detached = true, URGENT};
    struct probe bystander = {.executor = executor, .job.delay = PRECEDO_FOREVER};
    struct probe job = {.executor = executor, .detached = true, URGENT};
    probe_submit(&bystander);
    probe_hold_worker(&holder);
    machine_explore(true);
    const thread_handle other = spawn(thread_ask_priority, bystander.future);
    probe_submit(&job);
    gate_pass(&job.has_run);
    machine_explore(false);
    thread_join(other);
    gate_open(&holder.gate);
    executor_end(executor);
    CHECK_STATUS(probe_finish(&bystander), PRECEDO_CANCELLED);
}

/* Both workers come free at once. The urgent job runs once, and before the batch job unless elsewhere. */
SCENARIO(urgent, overflow_against_urgent_worker, SMALL) {
    precedo_executor *const executor = EXECUTOR(.urgent_workers = 1);
    struct probe holders[] = {{.executor = executor, .detached = true, URGENT},
                              {.executor = executor, .detached = true}};
    struct probe batch = {.executor = executor, .detached = true};
    struct probe job = {.executor = executor, .detached = true, URGENT};
    for (int i = 0; i < 2; i++) probe_hold_worker(&holders[i]);
    probe_submit(&batch);
    probe_submit(&job);
    for (int i = 0; i < 2; i++) gate_open(&holders[i].gate);
    machine_explore(true);
    gate_pass(&batch.has_run);
    executor_end(executor);
    CHECK(job.runs == 1 && batch.worker == 0);
    if (EITHER(job.worker == 0)) CHECK(job.started_as < batch.started_as);
}

/* The urgent worker is woken for the first job, which leaves the second with nobody. */
SCENARIO(urgent, second_job_overflows, SMALL) {
    precedo_executor *const executor = EXECUTOR(.urgent_workers = 1);
    struct probe first = {.executor = executor, .detached = true, .body = body_pass_gate, URGENT};
    struct probe second = {.executor = executor, .detached = true, .body = body_pass_gate, URGENT};
    machine_explore(true);
    const thread_handle other = spawn(thread_submit, &second);
    probe_submit(&first);
    gate_pass(&first.has_run);
    gate_pass(&second.has_run);
    machine_explore(false);
    gate_open(&first.gate);
    gate_open(&second.gate);
    thread_join(other);
    executor_end(executor);
}

SCENARIO(urgent, promotion_against_start, SMALL) {
    struct probe job = {.executor = EXECUTOR(.urgent_workers = 1)};
    probe_submit(&job);
    machine_explore(true);
    const precedo_status status = precedo_future_set_priority(job.future, PRECEDO_INTERACTIVE);
    CHECK_OK(probe_finish(&job));
    CHECK(job.worker == EITHER(status == PRECEDO_OK));
    executor_end(job.executor);
}

SCENARIO(urgent, promotion_against_cancel, SMALL) {
    precedo_executor *const executor = EXECUTOR(.urgent_workers = 1);
    struct probe holder = {.executor = executor, .detached = true};
    struct probe job = {.executor = executor, .owns = true};
    probe_hold_worker(&holder);
    probe_submit(&job);
    machine_explore(true);
    const thread_handle other = spawn(thread_promote, job.future);
    const bool cancelled = EITHER(precedo_future_cancel(job.future, false));
    CHECK_STATUS(probe_get(&job), cancelled ? PRECEDO_CANCELLED : PRECEDO_OK);
    machine_explore(false);
    thread_join(other);
    precedo_future_release(job.future);
    gate_open(&holder.gate);
    executor_end(executor);
}

SCENARIO(urgent, promotion_against_its_timer, SMALL) {
    struct probe job = {.executor = EXECUTOR(.urgent_workers = 1), .job.delay = TICK};
    probe_submit(&job);
    machine_settle();
    machine_explore(true);
    thread_promote(job.future);
    CHECK_OK(probe_finish(&job));
    CHECK_OK(precedo_executor_wait_idle(job.executor, TOO_LONG));
    executor_end(job.executor);
}

SCENARIO(urgent, demotion_against_overflow, SMALL) {
    precedo_executor *const executor = EXECUTOR(.urgent_workers = 1, .oldest_every = 2, .max_queued = 4);
    struct probe holder = {.executor = executor, .detached = true, URGENT};
    struct probe job = {.executor = executor, URGENT};
    probe_hold_worker(&holder);
    machine_explore(true);
    probe_submit(&job);
    EITHER(precedo_future_set_priority(job.future, PRECEDO_BATCH) == PRECEDO_OK);
    CHECK_OK(probe_finish(&job));
    machine_explore(false);
    gate_open(&holder.gate);
    executor_end(executor);
}

static int body_yield_if_told(struct probe *self) {
    gate_pass(&self->gate);
    return precedo_should_yield() ? precedo_yield() : 0;
}

SCENARIO(yield, against_submit, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe batch = {.executor = executor, .owns = true, .body = body_yield_if_told};
    struct probe equal = {.executor = executor, .detached = true};
    struct probe urgent = {.executor = executor, .detached = true, URGENT};
    probe_hold_worker(&batch);
    probe_submit(&equal);
    gate_open(&batch.gate);
    machine_explore(true);
    probe_submit(&urgent);
    CHECK_OK(probe_finish(&batch));
    executor_end(executor);
    if (EITHER(batch.runs == 2)) CHECK(urgent.started_as < batch.started_as);
    CHECK(batch.started_as < equal.started_as && batch.result_drops == batch.runs);
}

/* It acts on the answer only once the other job has had its own, since a job that yields is waiting work too.
 */
static int body_ask_together(struct probe *self) {
    const bool told = self->runs == 1 && body_yield_if_told(self);
    gate_open(&self->midway);
    gate_pass(&self->other->midway);
    return told ? precedo_yield() : 0;
}

/* Both workers are running a job that asks. One waiting job must make one of them yield, and only one. */
static void ask_two_jobs(precedo_executor *executor, int second_priority) {
    struct probe askers[] = {
        {executor, {.priority = PRECEDO_BATCH}, body_ask_together, &askers[1], .detached = true},
        {executor, {.priority = second_priority}, body_ask_together, &askers[0], .detached = true}};
    struct probe urgent = {.executor = executor, .detached = true, URGENT};
    for (int i = 0; i < 2; i++) probe_hold_worker(&askers[i]);
    probe_submit(&urgent);
    for (int i = 0; i < 2; i++) gate_open(&askers[i].gate);
    machine_explore(true);
    gate_pass(&urgent.has_run);
    executor_end(executor);
    CHECK(askers[0].runs + askers[1].runs == 3);
}

SCENARIO(yield, is_asked_of_one_job, LARGE) {
    ask_two_jobs(EXECUTOR(.workers = 2), PRECEDO_BATCH);
}

SCENARIO(yield, is_asked_of_one_lane, SMALL) {
    ask_two_jobs(EXECUTOR(.urgent_workers = 1), PRECEDO_INTERACTIVE + 1);
}

SCENARIO(yield, against_cancel, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true, .body = body_yield_once};
    probe_hold_worker(&job);
    gate_open(&job.gate);
    machine_explore(true);
    const bool cancelled = EITHER(precedo_future_cancel(job.future, true));
    CHECK_STATUS(probe_finish(&job), cancelled ? PRECEDO_CANCELLED : PRECEDO_OK);
    executor_end(job.executor);
    CHECK(job.result_drops == job.runs);
}

SCENARIO(yield, against_abort, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true, .body = body_yield_once};
    probe_hold_worker(&job);
    gate_open(&job.gate);
    machine_explore(true);
    precedo_executor_shutdown(job.executor, PRECEDO_ABORT);
    const bool was_done = precedo_future_is_done(job.future);
    CHECK(EITHER(probe_finish(&job) == PRECEDO_CANCELLED) || was_done || job.runs == 2);
    executor_end(job.executor);
}

/* The second start goes to the oldest job, which is being cancelled. */
SCENARIO(guard, turn_against_cancel, SMALL) {
    precedo_executor *const executor = EXECUTOR(.oldest_every = 2);
    struct probe holder = {.executor = executor, .detached = true};
    struct probe oldest = {.executor = executor, .job.priority = 9};
    struct probe older = {.executor = executor, .detached = true, .job.priority = 5};
    struct probe urgent = {.executor = executor, .detached = true, URGENT};
    probe_hold_worker(&holder);
    probe_submit(&oldest);
    probe_submit(&older);
    probe_submit(&urgent);
    gate_open(&holder.gate);
    machine_explore(true);
    const bool cancelled = EITHER(precedo_future_cancel(oldest.future, false));
    gate_pass(&urgent.has_run);
    probe_finish(&oldest);
    executor_end(executor);
    CHECK((cancelled ? older : oldest).started_as == 2 && urgent.started_as == 3);
}

SCENARIO(guard, turn_against_promotion, LARGE) {
    precedo_executor *const executor = EXECUTOR(.urgent_workers = 1, .oldest_every = 2);
    struct probe holders[] = {{.executor = executor, .detached = true, URGENT},
                              {.executor = executor, .detached = true}};
    struct probe oldest = {.executor = executor};
    struct probe urgent = {.executor = executor, URGENT};
    for (int i = 0; i < 2; i++) probe_hold_worker(&holders[i]);
    probe_submit(&oldest);
    probe_submit(&urgent);
    for (int i = 0; i < 2; i++) gate_open(&holders[i].gate);
    machine_explore(true);
    thread_promote(oldest.future);
    CHECK_OK(probe_finish(&oldest));
    CHECK_OK(probe_finish(&urgent));
    executor_end(executor);
}
