/* Waiting for all of several futures, for any, or for the first to succeed. */
#include <precedo/compose.h>
#include <precedo/future.h>

#include "core/wait.h"

precedo_status precedo_wait_all(precedo_future *const *futures, size_t count, precedo_duration timeout) {
    size_t winner = NO_WINNER;
    return jobs_wait(futures, count, WAIT_FOR_ALL, timeout, &winner);
}

static precedo_status wait_for_one(precedo_future *const *futures, size_t count, enum wait_goal goal,
                                   precedo_duration timeout, size_t *index) {
    size_t winner = NO_WINNER;
    const precedo_status status = count ? jobs_wait(futures, count, goal, timeout, &winner) : PRECEDO_INVALID;
    if (index) *index = winner == NO_WINNER ? count : winner;
    return status == PRECEDO_OK && winner == NO_WINNER ? PRECEDO_FAILED : status;
}

precedo_status precedo_wait_any(precedo_future *const *futures, size_t count, precedo_duration timeout,
                                size_t *index) {
    return wait_for_one(futures, count, WAIT_FOR_ANY, timeout, index);
}

precedo_status precedo_wait_first_success(precedo_future *const *futures, size_t count,
                                          precedo_duration timeout, size_t *index) {
    const precedo_status status = wait_for_one(futures, count, WAIT_FOR_SUCCESS, timeout, index);
    /* Last first, since stopping a running job frees its worker to start one that is further down. */
    for (size_t i = count; status == PRECEDO_OK && i > 0; i--) precedo_future_cancel(futures[i - 1], true);
    return status;
}
