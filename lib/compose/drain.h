/* Cancelling the dependents that would keep a drain waiting for ever. These need no lock, and may leave
 * chores. */
#ifndef PRECEDO_COMPOSE_DRAIN_H
#define PRECEDO_COMPOSE_DRAIN_H

#include "core/job.h"

/* As the drain begins. */
void drain_judge_all(precedo_executor *executor);

/* For one that was submitted during the drain. It takes the caller's reference. */
void drain_judge(precedo_future *job);

#endif
