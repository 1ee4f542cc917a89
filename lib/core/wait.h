/* Waiting for jobs, from outside the library's threads or from inside a job or a callback.
 * Both return PRECEDO_OK when the wait is over, however the jobs ended. */
#ifndef PRECEDO_CORE_WAIT_H
#define PRECEDO_CORE_WAIT_H

#include "core/watch.h"

precedo_status job_wait(precedo_future *job, precedo_duration timeout);

/* `*winner` is the index of the job that met a goal other than WAIT_FOR_ALL, or NO_WINNER. */
precedo_status jobs_wait(precedo_future *const *jobs, size_t count, enum wait_goal goal,
                         precedo_duration timeout, size_t *winner);

#endif
