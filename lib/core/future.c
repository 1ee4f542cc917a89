/* The calls of <precedo/future.h>, but for set_priority, which has to know of dependencies. */
#include <precedo/future.h>

#include "core/ending.h"
#include "core/lane.h"
#include "core/registry.h"
#include "core/wait.h"

/* Waiting */

precedo_status precedo_future_get_for(precedo_future *future, precedo_duration timeout, void **result) {
    precedo_status status = PRECEDO_INVALID;
    if (future) status = job_is_final(future) ? PRECEDO_OK : job_wait(future, timeout);
    if (result) *result = status == PRECEDO_OK ? future->result : NULL;
    return status == PRECEDO_OK ? future->outcome.status : status;
}

precedo_status precedo_future_get(precedo_future *future, void **result) {
    return precedo_future_get_for(future, PRECEDO_FOREVER, result);
}

precedo_status precedo_future_cancel_and_wait(precedo_future *future, void **result) {
    precedo_future_cancel(future, true);
    return precedo_future_get(future, result);
}

/* Steering */

HOT_PATH bool precedo_future_cancel(precedo_future *future, bool interrupt) {
    if (future_check(future) != PRECEDO_OK) return false;
    job_prefetch_part(future);
    if (job_is_final(future)) return false;
    if (job_methods(future)->cancel) return job_methods(future)->cancel(future, interrupt);
    struct lane *const lane = job_lock(future);
    const bool cancelled = job_cancel_locked(future, interrupt);
    lane_unlock(lane);
    chores_run();
    return cancelled;
}

/* Asking about a job that may be on the move */

struct snapshot {
    int priority;
    unsigned attempts;
    bool running;
};

static struct snapshot snapshot_of(const precedo_future *future) {
    if (!future) return (struct snapshot){0};
    const bool may_change = !job_is_final(future) && future_check(future) == PRECEDO_OK;
    struct lane *const lane = may_change ? job_lock(future) : NULL;
    const enum place place = job_place(future);
    const struct snapshot snapshot = {
        .priority = future->item.priority,
        .attempts = job_attempts(future),
        .running = may_change &&
                   (place == PLACE_RUNNING || (place == PLACE_EXTERNAL && job_has(future, JOB_STARTED))),
    };
    if (lane) lane_unlock(lane);
    return snapshot;
}

int precedo_future_priority(const precedo_future *future) {
    return snapshot_of(future).priority;
}

bool precedo_future_is_running(const precedo_future *future) {
    return snapshot_of(future).running;
}

unsigned precedo_future_attempts(const precedo_future *future) {
    if (future_check(future) == PRECEDO_OK && job_methods(future)->attempts)
        return job_methods(future)->attempts(future);
    return snapshot_of(future).attempts;
}

static size_t count_ahead(const struct lane *lane, const precedo_future *job) {
    if (job_place(job) == PLACE_QUEUED) return queue_count_ahead(&lane->queue, &job->item);
    return queue_count_below(&lane->queue, (int64_t)job->item.priority + 1, SIZE_MAX);
}

/* All of them are ahead of any job in the ordinary lane, which is locked. */
static size_t count_urgent(precedo_executor *executor) {
    struct lane *const urgent = &executor->lanes[LANE_URGENT];
    lane_lock(urgent);
    const size_t count = urgent->queue.count;
    lane_unlock_inner(urgent);
    return count;
}

precedo_status precedo_future_position(const precedo_future *future, size_t *ahead) {
    if (!ahead) return PRECEDO_INVALID;
    *ahead = 0;
    const precedo_status status = future_check(future);
    if (status != PRECEDO_OK) return status;
    if (job_is_final(future)) return PRECEDO_TOO_LATE;
    if (job_methods(future)->position) return job_methods(future)->position(future, ahead);

    struct lane *const lane = job_lock(future);
    const bool waiting = job_is_waiting(future);
    if (waiting) {
        lane_collect(lane);
        *ahead = count_ahead(lane, future) + (lane_is_urgent(lane) ? 0 : count_urgent(lane->executor));
    }
    lane_unlock(lane);
    return waiting ? PRECEDO_OK : PRECEDO_TOO_LATE;
}

double precedo_future_progress(const precedo_future *future) {
    if (future_check(future) == PRECEDO_OK && job_methods(future)->progress)
        return job_methods(future)->progress(future);
    return future ? job_progress(future) : 0;
}

/* Asking about what no longer changes */

bool precedo_future_is_done(const precedo_future *future) {
    return future && job_is_final(future);
}

bool precedo_future_is_cancelled(const precedo_future *future) {
    return precedo_future_is_done(future) && future->outcome.status == PRECEDO_CANCELLED;
}

int precedo_future_error(const precedo_future *future) {
    return precedo_future_is_done(future) ? future->outcome.code : 0;
}

const char *precedo_future_message(const precedo_future *future) {
    return precedo_future_is_done(future) && future->message ? future->message : "";
}

const char *precedo_future_label(const precedo_future *future) {
    const struct details *const details = future ? job_details(future) : NULL;
    return details && details->label ? details->label : "";
}

uint64_t precedo_future_tag(const precedo_future *future) {
    const struct details *const details = future ? job_details(future) : NULL;
    return details ? details->tag : 0;
}

/* Owning */

void *precedo_future_take(precedo_future *future) {
    const bool available = future_check(future) == PRECEDO_OK && job_is_final(future);
    return available && job_set_flag(future, JOB_TAKEN, true) ? future->result : NULL;
}

void precedo_future_retain(precedo_future *future) {
    if (future_check(future) == PRECEDO_OK) job_retain(future);
}

HOT_PATH void precedo_future_release(precedo_future *future) {
    if (future_check(future) == PRECEDO_OK) job_release(future);
}
