/* Pausing an executor and shutting it down. */
#include "core/ending.h"
#include "core/lane.h"
#include "core/place.h"
#include "core/registry.h"
#include "core/timers.h"

static void set_paused(precedo_executor *executor, bool paused) {
    if (executor_check(executor) != PRECEDO_OK) return;
    executor_lock(executor);
    executor->paused = paused && executor->phase == PHASE_OPEN;
    lane_review_inbox(&executor->lanes[LANE_ORDINARY]);
    executor_unlock(executor);
}

void precedo_executor_pause(precedo_executor *executor) {
    set_paused(executor, true);
}

void precedo_executor_resume(precedo_executor *executor) {
    set_paused(executor, false);
}

/* A cancel under the lock ends no other job, so the next link stays valid. A periodic job that is queued or
 * running is cancelled by its worker. */
static void cancel_what_may_wait_forever(struct lane *lane, drain_fn **finish) {
    const struct link *const last = lane->held ? lane->held->prev : NULL;
    for (struct link *next = lane->held; next;) {
        precedo_future *const job = job_at(next);
        next = next == last ? NULL : next->next;
        if (job_methods(job)->finish_drain) *finish = job_methods(job)->finish_drain;
        if (job_may_wait_forever(job)) job_end_unrun(job, PRECEDO_CANCELLED);
    }
}

/* A running job loses its timer here, which no longer matters: it has been cancelled. */
static void cancel_what_waits(struct lane *lane) {
    while (lane->queue.count || lane->held)
        job_end_unrun(job_at(lane->queue.count ? &queue_front(&lane->queue)->link : lane->held),
                      PRECEDO_CANCELLED);
    for (precedo_future *job = NULL; (job = timers_take_any(lane));)
        if (job_is_waiting(job)) job_end_unrun(job, PRECEDO_CANCELLED);
}

static void interrupt_what_runs(const precedo_executor *executor) {
    for (unsigned i = 0; i < executor_all_workers(executor); i++)
        for (const struct attempt *attempt = executor->workers[i].innermost; attempt;
             attempt = attempt->outer)
            job_request_stop(attempt->job, PRECEDO_CANCELLED);
}

static void enter_phase(precedo_executor *executor, enum phase phase, drain_fn **finish) {
    executor->phase = phase;
    executor->paused = false;
    if (phase == PHASE_ABORTED) interrupt_what_runs(executor);
    for (struct lane *lane = executor->lanes; lane < executor->lanes + LANES; lane++) {
        lane_review_inbox(lane);
        for (int class = 0; class < 2; class ++)
            if (lane->room[class].waiters) lane_signal(lane, &lane->room[class].signal);
        if (phase == PHASE_ABORTED)
            cancel_what_waits(lane);
        else
            cancel_what_may_wait_forever(lane, finish);
    }
}

void precedo_executor_shutdown(precedo_executor *executor, precedo_shutdown mode) {
    if (executor_check(executor) != PRECEDO_OK) return;
    const enum phase phase = mode == PRECEDO_ABORT ? PHASE_ABORTED : PHASE_DRAINING;
    drain_fn *finish = NULL;
    executor_lock(executor);
    if (phase > executor->phase) enter_phase(executor, phase, &finish);
    executor_unlock(executor);
    if (finish) finish(executor);
    chores_run();
}
