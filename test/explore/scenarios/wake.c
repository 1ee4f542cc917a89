/* Submits against workers that are going to sleep, and the order in which they start jobs. */
#include "core/executor.h"
#include "probe.h"

SCENARIO(wake, submit_as_worker_parks, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe first = {.executor = executor};
    struct probe second = {.executor = executor, .detached = true};
    machine_explore(true);
    thread_submit_and_finish(&first);
    probe_submit(&second);
    gate_pass(&second.has_run);
    executor_end(executor);
}

SCENARIO(wake, submit_as_workers_start, SMALL) {
    machine_explore(true);
    struct probe job = {0};
    CHECK_OK(precedo_executor_create(&(precedo_executor_options){.workers = 2}, &job.executor));
    thread_submit_and_finish(&job);
    executor_end(job.executor);
}

SCENARIO(wake, two_submitters, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe mine = {.executor = executor, .detached = true};
    struct probe theirs = {.executor = executor, .detached = true, .job.priority = 1};
    machine_explore(true);
    const thread_handle other = spawn(thread_submit, &theirs);
    probe_submit(&mine);
    gate_pass(&mine.has_run);
    gate_pass(&theirs.has_run);
    EITHER(mine.started_as < theirs.started_as);
    thread_join(other);
    executor_end(executor);
}

static int body_meet_other(struct probe *self) {
    gate_pass(&self->other->has_run);
    return 0;
}

/* The first job ends only once the second has started, so each needs a worker. */
SCENARIO(wake, chains_to_second_worker, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct probe second = {.executor = executor, .detached = true};
    struct probe first = {.executor = executor, .detached = true, .body = body_meet_other, .other = &second};
    machine_explore(true);
    probe_submit(&first);
    probe_submit(&second);
    gate_pass(&second.has_run);
    executor_end(executor);
}

SCENARIO(wake, chains_from_a_searcher, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct probe holder = {.executor = executor, .detached = true};
    struct probe second = {.executor = executor, .detached = true};
    struct probe first = {.executor = executor, .detached = true, .body = body_meet_other, .other = &second};
    probe_hold_worker(&holder);
    gate_open(&holder.gate);
    machine_explore(true);
    probe_submit(&first);
    probe_submit(&second);
    gate_pass(&second.has_run);
    executor_end(executor);
}

SCENARIO(wake, three_workers_three_submitters, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 3);
    struct probe last = {.executor = executor};
    struct probe middle = {.executor = executor, .body = body_meet_other, .other = &last, .job.priority = -1};
    struct probe first = {.executor = executor, .body = body_meet_other, .other = &middle};
    machine_explore(true);
    const thread_handle one = spawn(thread_submit, &first);
    const thread_handle another = spawn(thread_submit, &middle);
    thread_submit_and_finish(&last);
    gate_pass(&first.has_run);
    machine_explore(false);
    thread_join(one);
    thread_join(another);
    CHECK_OK(probe_finish(&first));
    CHECK_OK(probe_finish(&middle));
    executor_end(executor);
}

/* It would take a long run of collisions to make a worker stand by, so the job says that there were some. */
static int body_make_worker_stand_by(struct probe *self) {
    this_thread.worker->contention = 8 * COLLISION;
    return body_pass_gate(self);
}

/* A submit wakes nobody while a worker stands by, so the job depends on that one's coming back. */
static void submit_against_standby(bool other_worker_leaves) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct probe holder = {.executor = executor, .detached = true};
    struct probe crowded = {.executor = executor, .detached = true, .body = body_make_worker_stand_by};
    struct probe job = {.executor = executor, .detached = true};
    probe_hold_worker(&holder);
    probe_hold_worker(&crowded);
    gate_open(&crowded.gate);
    if (other_worker_leaves) gate_open(&holder.gate);
    machine_explore(true);
    probe_submit(&job);
    gate_pass(&job.has_run);
    gate_open(&holder.gate);
    executor_end(executor);
}

SCENARIO(wake, standby_beside_a_long_job, SMALL) {
    submit_against_standby(false);
}

SCENARIO(wake, standby_as_the_other_worker_parks, SMALL) {
    submit_against_standby(true);
}

/* The worker is let go only after the urgent submit has returned, whatever the other submitter is doing. */
SCENARIO(order, urgent_job_in_the_inbox_goes_first, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe holder = {.executor = executor, .detached = true};
    struct probe queued = {.executor = executor, .job.priority = 5};
    struct probe racing = {.executor = executor, .detached = true, .job.priority = 7};
    struct probe urgent = {.executor = executor, .detached = true, .job.priority = 1};
    probe_hold_worker(&holder);
    probe_submit(&queued);
    CHECK(precedo_future_priority(queued.future) == 5); /* This moves it from the inbox to the queue. */
    machine_explore(true);
    const thread_handle other = spawn(thread_submit, &racing);
    probe_submit(&urgent);
    gate_open(&holder.gate);
    gate_pass(&queued.has_run);
    CHECK(urgent.runs && urgent.started_as < queued.started_as);
    machine_explore(false);
    thread_join(other);
    CHECK_OK(probe_finish(&queued));
    executor_end(executor);
}

/* The second job needs the lock, and must not overtake the first, which went by the inbox. */
SCENARIO(order, equals_keep_their_order_across_paths, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe first = {.executor = executor, .detached = true};
    struct probe second = {.executor = executor, .detached = true, .job.retries = 1};
    struct probe third = {.executor = executor, .detached = true};
    machine_explore(true);
    probe_submit(&first);
    probe_submit(&second);
    probe_submit(&third);
    gate_pass(&third.has_run);
    CHECK(first.started_as == 1 && second.started_as == 2);
    executor_end(executor);
}
