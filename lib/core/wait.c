#include "core/wait.h"

#include "core/attempt.h"
#include "core/ending.h"
#include "core/lane.h"
#include "core/registry.h"
#include "core/waiter.h"

static bool spin_until_final(const precedo_future *job) {
    if (!should_spin(job_executor(job), &this_thread.gets)) return false;
    struct spin spin = spin_before_sleep();
    bool final = false;
    while (!final && spin_again(&spin)) final = job_is_final(job);
    spin_learn(&this_thread.gets, final);
    return final;
}

static precedo_status wait_until(precedo_future *job, instant deadline) {
    if (job_is_final(job)) return PRECEDO_OK;
    if (deadline <= 0) return PRECEDO_TIMEOUT;
    if (called_for(job)) return PRECEDO_DEADLOCK;
    if (spin_until_final(job)) return PRECEDO_OK;
    return job_sleep_until_final(job, deadline) ? PRECEDO_OK : PRECEDO_TIMEOUT;
}

static bool needs_a_chore(const precedo_future *job) {
    struct lane *const lane = job_lock(job);
    const enum place place = job_place(job);
    const bool needs = place == PLACE_BLOCKED || (place == PLACE_ENDED && !job_is_final(job)) ||
                       (place == PLACE_RUNNING && u32_load(&job->attempt->stopping, RELAXED));
    lane_unlock(lane);
    return needs;
}

/* False if these jobs may need chores of this thread that it has no stack left for. */
static bool clear_the_way(precedo_future *const *jobs, size_t count) {
    if (chores_run_those_behind()) return true;
    for (size_t i = 0; i < count; i++)
        if (!job_is_final(jobs[i]) && needs_a_chore(jobs[i])) return false;
    return true;
}

/* A wait that must watch for work to run, and for cycles. */
static bool is_deep(precedo_duration timeout) {
    return this_thread.frame && timeout == PRECEDO_FOREVER;
}

/* Most often the job is still queued, and running it is all there is to do. */
static precedo_status wait_deeply(precedo_future *job) {
    const struct worker *const worker = this_thread.worker;
    if (worker && worker->lane->executor == job_executor(job) && !attempt_run_nested(job))
        return PRECEDO_NO_RESOURCES;
    size_t winner = NO_WINNER;
    return job_is_final(job) ? PRECEDO_OK : waiter_wait(&job, 1, WAIT_FOR_ALL, PRECEDO_FOREVER, &winner);
}

OUT_OF_LINE precedo_status job_wait(precedo_future *job, precedo_duration timeout) {
    if (!job) return PRECEDO_INVALID;
    if (job_is_final(job)) return PRECEDO_OK;
    const precedo_status status = future_check(job);
    if (status != PRECEDO_OK) return status;
    if (is_deep(timeout) && !clear_the_way(&job, 1)) return PRECEDO_NO_RESOURCES;
    return is_deep(timeout) ? wait_deeply(job) : wait_until(job, deadline_after(timeout));
}

static size_t find_winner(precedo_future *const *jobs, size_t count, enum wait_goal goal) {
    for (size_t i = 0; goal != WAIT_FOR_ALL && i < count; i++)
        if (job_is_final(jobs[i]) && (goal == WAIT_FOR_ANY || jobs[i]->outcome.status == PRECEDO_OK))
            return i;
    return NO_WINNER;
}

static precedo_status wait_for_each(precedo_future *const *jobs, size_t count, instant deadline) {
    precedo_status status = PRECEDO_OK;
    for (size_t i = 0; i < count && status == PRECEDO_OK; i++) status = wait_until(jobs[i], deadline);
    return status;
}

precedo_status jobs_wait(precedo_future *const *jobs, size_t count, enum wait_goal goal,
                         precedo_duration timeout, size_t *winner) {
    *winner = NO_WINNER;
    if (!jobs && count) return PRECEDO_INVALID;
    bool all_final = true;
    for (size_t i = 0; i < count; i++) {
        if (!jobs[i]) return PRECEDO_INVALID;
        if (job_is_final(jobs[i])) continue;
        const precedo_status status = future_check(jobs[i]);
        if (status != PRECEDO_OK) return status;
        all_final = false;
    }
    *winner = find_winner(jobs, count, goal);
    if (all_final || *winner != NO_WINNER) return PRECEDO_OK;
    if (timeout <= 0) return PRECEDO_TIMEOUT;

    if (is_deep(timeout) && !clear_the_way(jobs, count)) return PRECEDO_NO_RESOURCES;
    if (goal == WAIT_FOR_ALL && !is_deep(timeout)) return wait_for_each(jobs, count, deadline_after(timeout));
    return waiter_wait(jobs, count, goal, timeout, winner);
}
