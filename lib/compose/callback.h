/* A user's callback on a future's end. */
#ifndef PRECEDO_COMPOSE_CALLBACK_H
#define PRECEDO_COMPOSE_CALLBACK_H

#include "base/pool.h"
#include "core/job.h"

/* A listener that makes the call and frees itself, or NULL. Until it listens, pool_free undoes this. */
struct listener *callback_create(const precedo_future *job, precedo_done_fn *on_done, void *context);

#endif
