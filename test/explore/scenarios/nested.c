/* Jobs and callbacks that wait for jobs, and the cycles that they can make. */
#include "probe.h"

static int body_submit_and_get_other(struct probe *self) {
    probe_submit(self->other);
    return (int)probe_finish(self->other);
}

/* The status of the get that the job made. */
static precedo_status finish_getter(struct probe *getter) {
    probe_get(getter);
    return (precedo_status)precedo_future_error(getter->future);
}

static void release_both(const struct probe *one, const struct probe *another) {
    precedo_future_release(one->future);
    precedo_future_release(another->future);
}

SCENARIO(nested, get_against_another_worker, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct probe child = {.executor = executor};
    struct probe parent = {.executor = executor, .body = body_submit_and_get_other, .other = &child};
    probe_submit(&parent);
    machine_explore(true);
    CHECK_OK(probe_finish(&parent));
    EITHER(child.worker == parent.worker);
    executor_end(executor);
}

SCENARIO(nested, get_against_cancel, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe child = {.executor = executor, .owns = true};
    struct probe parent = {.executor = executor, .body = body_get_other_after_gate, .other = &child};
    probe_hold_worker(&parent);
    probe_submit(&child);
    gate_open(&parent.gate);
    machine_explore(true);
    const bool cancelled = EITHER(precedo_future_cancel(child.future, false));
    CHECK_STATUS(finish_getter(&parent), cancelled ? PRECEDO_CANCELLED : PRECEDO_OK);
    release_both(&parent, &child);
    executor_end(executor);
}

/* The only worker is in the wait, so it must hear that the child is ready. */
SCENARIO(nested, get_against_a_delay_ending, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe child = {.executor = executor, .job.delay = TICK};
    struct probe parent = {.executor = executor, .body = body_get_other_after_gate, .other = &child};
    probe_hold_worker(&parent);
    probe_submit(&child);
    machine_settle();
    gate_open(&parent.gate);
    machine_explore(true);
    CHECK_OK(finish_getter(&parent));
    release_both(&parent, &child);
    executor_end(executor);
}

SCENARIO(nested, abort_reaches_both_jobs, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe child = {.executor = executor, .body = body_sleep_until_stopped};
    struct probe parent = {.executor = executor, .body = body_get_other_after_gate, .other = &child};
    probe_hold_worker(&parent);
    probe_submit(&child);
    gate_open(&parent.gate);
    machine_explore(true);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    CHECK_STATUS(probe_get(&parent), PRECEDO_CANCELLED);
    CHECK_STATUS(probe_get(&child), PRECEDO_CANCELLED);
    EITHER(child.runs);
    release_both(&parent, &child);
    executor_end(executor);
}

/* Each job waits for the next, and the last for the first. One of them, and no more, must be refused. */
static void close_cycle(struct probe *jobs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        jobs[i].body = body_get_other_after_gate;
        jobs[i].other = &jobs[(i + 1) % count];
        probe_submit(&jobs[i]);
        machine_settle();
    }
    for (size_t i = 0; i < count; i++) gate_open(&jobs[i].gate);
    machine_explore(true);
    unsigned refused = 0;
    for (size_t i = 0; i < count; i++) refused += finish_getter(&jobs[i]) == PRECEDO_DEADLOCK;
    CHECK(refused == 1);
    machine_explore(false);
    for (size_t i = 0; i < count; i++) precedo_future_release(jobs[i].future);
}

SCENARIO(cycle, of_two_workers, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    close_cycle((struct probe[]){{.executor = executor}, {.executor = executor}}, 2);
    executor_end(executor);
}

SCENARIO(cycle, across_executors, SMALL) {
    struct probe jobs[] = {{.executor = EXECUTOR(.workers = 1)}, {.executor = EXECUTOR(.workers = 1)}};
    close_cycle(jobs, 2);
    executor_end(jobs[0].executor);
    executor_end(jobs[1].executor);
}

SCENARIO(cycle, of_three_jobs_on_two_workers, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    close_cycle((struct probe[]){{.executor = executor}, {.executor = executor}, {.executor = executor}}, 3);
    executor_end(executor);
}

/* Two jobs wait in a line for a third, which is ending. No schedule may take that for a cycle. */
SCENARIO(cycle, is_not_seen_in_a_chain, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 3);
    struct probe last = {.executor = executor};
    struct probe middle = {.executor = executor, .body = body_get_other_after_gate, .other = &last};
    struct probe first = {.executor = executor, .body = body_get_other_after_gate, .other = &middle};
    struct probe *const jobs[] = {&last, &middle, &first};
    for (int i = 0; i < 3; i++) probe_hold_worker(jobs[i]);
    for (int i = 0; i < 3; i++) gate_open(&jobs[i]->gate);
    machine_explore(true);
    CHECK_OK(probe_finish(&first));
    release_both(&middle, &last);
    executor_end(executor);
}

static int run_nothing(void *arg, void **result) {
    (void)arg;
    (void)result;
    return 0;
}

struct dropper {
    precedo_future *awaited;
    precedo_status status;
};

static void get_while_dropping(void *arg) {
    struct dropper *const dropper = arg;
    dropper->status = precedo_future_get(dropper->awaited, NULL);
}

/* A cancelled job cannot turn final until its drop_arg returns, and that waits for a job which waits for it.
 */
SCENARIO(cycle, through_a_drop_arg, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe victim = {0};
    struct probe getter = {.executor = executor, .body = body_get_other_after_gate, .other = &victim};
    probe_hold_worker(&getter);
    struct dropper dropper = {.awaited = getter.future};
    const precedo_job job = {.run = run_nothing, .arg = &dropper, .drop_arg = get_while_dropping};
    CHECK_OK(precedo_submit_job(executor, &job, &victim.future));
    gate_open(&getter.gate);
    machine_explore(true);
    precedo_future_cancel(victim.future, false);
    const bool getter_refused = EITHER(finish_getter(&getter) == PRECEDO_DEADLOCK);
    precedo_future_get(victim.future, NULL);
    CHECK(getter_refused != (dropper.status == PRECEDO_DEADLOCK));
    release_both(&getter, &victim);
    executor_end(executor);
}

/* An abort ends both, and the first one's drop_arg waits for the second, whose own is still to be run. */
SCENARIO(nested, chore_waits_for_the_one_behind, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe holder = {.executor = executor, .detached = true, .body = body_sleep_until_stopped};
    struct probe second = {.executor = executor, .owns = true, .job.priority = 1};
    probe_hold_worker(&holder);
    probe_submit(&second);
    struct dropper dropper = {.awaited = second.future};
    const precedo_job first = {.run = run_nothing, .arg = &dropper, .drop_arg = get_while_dropping};
    CHECK_OK(precedo_submit_job(executor, &first, NULL));
    machine_explore(true);
    const thread_handle other = spawn(thread_interrupt, &second);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    CHECK_STATUS(dropper.status, PRECEDO_CANCELLED);
    machine_explore(false);
    thread_join(other);
    CHECK_STATUS(probe_finish(&second), PRECEDO_CANCELLED);
    executor_end(executor);
}
