/* Submitting a job with all that its description asks for, this layer's fields included. */
#ifndef PRECEDO_COMPOSE_SUBMIT_H
#define PRECEDO_COMPOSE_SUBMIT_H

#include "core/submit.h"

/* job_create, then job_submit, with `group`, `after`, `on_done` and `completions` applied in between.
 * `listener` is NULL or one more to add. `after` needs a role with no kind, and PLACE_QUEUED. */
precedo_status compose_submit(precedo_executor *executor, const precedo_job *description,
                              struct job_role role, struct listener *listener, precedo_future **out);

#endif
