/* A full queue, under each of the three policies. */
#include "probe.h"

/* An executor whose one worker is held, and whose one place is taken. */
struct full {
    precedo_executor *executor;
    struct probe holder, queued;
};

static void fill(struct full *full, precedo_on_full on_full) {
    full->executor = EXECUTOR(.max_queued = 1, .on_full = on_full);
    full->holder = (struct probe){.executor = full->executor, .detached = true};
    full->queued = (struct probe){.executor = full->executor, .owns = true, .job.priority = 5};
    probe_hold_worker(&full->holder);
    probe_submit(&full->queued);
}

/* Returns how the queued job ended. */
static precedo_status empty(struct full *full) {
    machine_explore(false);
    gate_open(&full->holder.gate);
    const precedo_status status = probe_finish(&full->queued);
    executor_end(full->executor);
    return status;
}

SCENARIO(reject, two_submits_for_one_place, SMALL) {
    struct full full;
    fill(&full, PRECEDO_REJECT);
    struct probe mine = {.executor = full.executor, .detached = true};
    struct probe theirs = mine;
    machine_explore(true);
    const thread_handle other = spawn(thread_submit, &theirs);
    CHECK(precedo_future_cancel(full.queued.future, false));
    probe_try_submit(&mine);
    thread_join(other);
    CHECK_STATUS(EITHER(mine.submitted == PRECEDO_OK) ? theirs.submitted : mine.submitted, PRECEDO_FULL);
    CHECK_STATUS(empty(&full), PRECEDO_CANCELLED);
    CHECK(mine.runs + theirs.runs == 1);
}

SCENARIO(block, against_a_start, SMALL) {
    struct full full;
    fill(&full, PRECEDO_BLOCK);
    struct probe job = {.executor = full.executor, .detached = true};
    gate_open(&full.holder.gate);
    machine_explore(true);
    probe_submit(&job);
    gate_pass(&job.has_run);
    CHECK_OK(empty(&full));
}

/* The place may go to a submit that has just timed out, and must not be lost with it. */
SCENARIO(block, timed_and_untimed_against_cancel, SMALL) {
    struct full full;
    fill(&full, PRECEDO_BLOCK);
    struct probe timed = {.executor = full.executor, .job.submit_timeout = TICK};
    struct probe patient = {.executor = full.executor, .detached = true};
    const thread_handle first = spawn(thread_submit, &timed);
    const thread_handle second = spawn(thread_submit, &patient);
    machine_settle();
    machine_explore(true);
    CHECK(precedo_future_cancel(full.queued.future, false));
    thread_join(first);
    if (EITHER(timed.submitted == PRECEDO_OK)) {
        CHECK(precedo_future_cancel(timed.future, false));
        probe_finish(&timed);
    }
    thread_join(second);
    CHECK_OK(patient.submitted);
    empty(&full);
}

/* The room is made under the urgent lane's lock, and awaited under the ordinary one's. */
SCENARIO(block, against_the_end_of_an_excess, SMALL) {
    precedo_executor *const executor =
        EXECUTOR(.urgent_workers = 1, .max_queued = 1, .on_full = PRECEDO_BLOCK);
    precedo_executor_pause(executor);
    struct probe promoted[] = {{.executor = executor}, {.executor = executor}};
    for (size_t i = 0; i < 2; i++) {
        probe_submit(&promoted[i]);
        CHECK_OK(precedo_future_set_priority(promoted[i].future, PRECEDO_INTERACTIVE));
    }
    struct probe job = {.executor = executor, .detached = true};
    machine_explore(true);
    const thread_handle other = spawn(thread_submit, &job);
    CHECK(precedo_future_cancel(promoted[0].future, false));
    thread_join(other);
    machine_explore(false);
    CHECK_OK(job.submitted);
    precedo_executor_resume(executor);
    for (size_t i = 0; i < 2; i++) probe_finish(&promoted[i]);
    executor_end(executor);
}

SCENARIO(block, against_shutdown, SMALL) {
    struct full full;
    fill(&full, PRECEDO_BLOCK);
    struct probe job = {.executor = full.executor, .detached = true};
    machine_explore(true);
    const thread_handle other = spawn(thread_submit, &job);
    precedo_executor_shutdown(full.executor, PRECEDO_DRAIN);
    thread_join(other);
    CHECK_STATUS(job.submitted, PRECEDO_SHUTDOWN);
    CHECK_OK(empty(&full));
}

/* A submit that is still blocked as destroy begins must not wake up in the next executor. */
SCENARIO(block, against_destroy, SMALL) {
    struct full full;
    fill(&full, PRECEDO_BLOCK);
    struct probe job = {.executor = full.executor, .detached = true, .owns = true};
    const thread_handle other = spawn(thread_submit, &job);
    machine_settle();
    gate_open(&full.holder.gate);
    machine_explore(true);
    CHECK_OK(precedo_executor_destroy(full.executor));
    const unsigned runs_by_then = job.runs;
    precedo_executor *next = NULL;
    CHECK_OK(precedo_executor_create(&(precedo_executor_options){.workers = 1, .max_queued = 1}, &next));
    thread_join(other);
    CHECK(runs_by_then == EITHER(job.submitted == PRECEDO_OK));
    CHECK_OK(probe_finish(&full.queued));
    executor_end(next);
}

SCENARIO(evict, against_a_start, SMALL) {
    struct full full;
    fill(&full, PRECEDO_EVICT);
    struct probe job = {.executor = full.executor, .detached = true};
    gate_open(&full.holder.gate);
    machine_explore(true);
    probe_submit(&job);
    const bool was_done = precedo_future_is_done(full.queued.future);
    gate_pass(&job.has_run);
    if (EITHER(empty(&full) == PRECEDO_FULL)) CHECK(was_done && !full.queued.runs);
}

SCENARIO(evict, against_cancel_and_evict, SMALL) {
    struct full full;
    fill(&full, PRECEDO_EVICT);
    struct probe best = {.executor = full.executor, .detached = true, .job.priority = 1};
    struct probe better = {.executor = full.executor, .detached = true, .job.priority = 2};
    machine_explore(true);
    const thread_handle other = spawn(thread_submit, &best);
    const bool cancelled = EITHER(precedo_future_cancel(full.queued.future, false));
    EITHER(probe_try_submit(&better) == PRECEDO_OK);
    thread_join(other);
    CHECK_STATUS(empty(&full), cancelled ? PRECEDO_CANCELLED : PRECEDO_FULL);
    CHECK(best.runs == 1 && !better.runs);
}

/* The two lanes share one count, and have a lock each. */
SCENARIO(evict, across_lanes, LARGE) {
    precedo_executor *const executor =
        EXECUTOR(.urgent_workers = 1, .max_queued = 1, .on_full = PRECEDO_EVICT);
    struct probe batch = {.executor = executor, .owns = true};
    struct probe urgent = {.executor = executor, .job.priority = PRECEDO_INTERACTIVE};
    machine_explore(true);
    const thread_handle other = spawn(thread_submit_and_finish, &urgent);
    if (probe_try_submit(&batch) == PRECEDO_OK) EITHER(probe_finish(&batch) == PRECEDO_FULL);
    thread_join(other);
    executor_end(executor);
}
