#include "compose/priority.h"

#include <precedo/future.h>

#include "compose/loan.h"
#include "core/lane.h"
#include "core/registry.h"

/* A job that keeps the priority that it has on loan keeps its place too. */
bool set_priority_locked(precedo_future *job, int priority, struct visits *visits) {
    if (!job_is_waiting(job)) return false;
    const int due = job->listeners ? loan_set_own(job, priority) : priority;
    if (due == priority || due != job->item.priority) reprioritise_and_lend(job, due, visits);
    return true;
}

static precedo_status set_through_owner(precedo_future *job, int priority) {
    struct lane *lane = job_lock(job);
    if (job_place(job) == PLACE_ENDED) {
        lane_unlock(lane);
        return PRECEDO_TOO_LATE;
    }
    const int before = loan_own(job);
    const int due = loan_set_own(job, priority);
    lane_unlock(lane);
    const precedo_status status = loan_tell_owner(job, due);
    if (status == PRECEDO_OK) return status;

    lane = job_lock(job);
    loan_restore_own(job, priority, before);
    lane_unlock(lane);
    return status;
}

precedo_status precedo_future_set_priority(precedo_future *future, int priority) {
    const precedo_status status = future_check(future);
    if (status != PRECEDO_OK) return status;
    if (job_is_final(future)) return PRECEDO_TOO_LATE;
    if (job_methods(future)->set_priority) return set_through_owner(future, priority);

    precedo_executor *const executor = job_executor(future);
    struct visits visits = {0};
    executor_lock(executor);
    const bool in_time = set_priority_locked(future, priority, &visits);
    executor_unlock(executor);
    visits_make(&visits);
    return in_time ? PRECEDO_OK : PRECEDO_TOO_LATE;
}
