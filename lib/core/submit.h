/* Making a job and handing it to an executor. A higher layer may add listeners in between. */
#ifndef PRECEDO_CORE_SUBMIT_H
#define PRECEDO_CORE_SUBMIT_H

#include "core/executor.h"

/* What a job is beyond its description. */
struct job_role {
    struct job_kind *kind; /* Or NULL. */
    enum place place;      /* PLACE_QUEUED, which includes a delay; PLACE_BLOCKED; or PLACE_EXTERNAL. */
    bool internal;         /* See JOB_INTERNAL. */
};

/* Checks the executor and the description. An external job needs no `run`, and is outside max_queued. */
precedo_status job_create(precedo_executor *executor, const precedo_job *description, struct job_role role,
                          precedo_future **job);

/* `description` and `role` are those that it was made with. If `out` is not NULL it gets a reference; else
 * the job may be gone on return. A refused job is freed without a word to its kind or its listeners. One that
 * a drain would cancel is cancelled at once. No lock may be held. */
precedo_status job_submit(precedo_future *job, const precedo_job *description, struct job_role role,
                          precedo_future **out);

#endif
