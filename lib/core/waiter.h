/* A thread that waits for several jobs, or that has work to run or cycles to find while it waits. */
#ifndef PRECEDO_CORE_WAITER_H
#define PRECEDO_CORE_WAITER_H

#include "core/watch.h"

/* Waits for a goal. PRECEDO_OK means that it was met, or that every job is final. */
precedo_status waiter_wait(precedo_future *const *jobs, size_t count, enum wait_goal goal,
                           precedo_duration timeout, size_t *winner);

#endif
