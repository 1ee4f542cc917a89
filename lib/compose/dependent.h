/* A job that starts after others. */
#ifndef PRECEDO_COMPOSE_DEPENDENT_H
#define PRECEDO_COMPOSE_DEPENDENT_H

#include "core/submit.h"

struct dependent;

/* Checks `after`, and takes a reference to each future in it. */
precedo_status dependent_create(precedo_executor *executor, const precedo_job *description,
                                struct dependent **out);

/* The role to create its job with. */
struct job_role dependent_role(struct dependent *dependent);

/* As job_submit. */
precedo_status dependent_submit(struct dependent *dependent, precedo_future *job,
                                const precedo_job *description, precedo_future **out);

/* For one whose job was refused, or never made. */
void dependent_discard(struct dependent *dependent);

#endif
