/* A future's way into a completion queue. */
#ifndef PRECEDO_COMPOSE_COMPLETIONS_H
#define PRECEDO_COMPOSE_COMPLETIONS_H

#include "core/job.h"

/* A listener that delivers the job, or NULL. The caller then adds a reference to the job for it. */
struct listener *delivery_create(precedo_future *job, precedo_completions *queue, void *context);

/* For a job that was refused, and has been freed. */
void delivery_discard(struct listener *listener);

#endif
