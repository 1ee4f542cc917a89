/* Giving a job a priority of its own, while it may have another on loan. */
#ifndef PRECEDO_COMPOSE_PRIORITY_H
#define PRECEDO_COMPOSE_PRIORITY_H

#include "compose/visit.h"

/* With both locks, for a job that has no method for it. False unless the job is waiting. */
bool set_priority_locked(precedo_future *job, int priority, struct visits *visits);

#endif
