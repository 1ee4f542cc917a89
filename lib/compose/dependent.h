/* A job that starts after others. "Locked" means the lock of its own lane. */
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

/* Dependents whose prerequisites have yet to hear of a change. Zero is empty. */
struct visits {
    struct dependent *first;
};

/* job_reprioritise, for any job that may be a dependent. */
void reprioritise_and_lend(precedo_future *job, int priority, struct visits *visits);

/* With no lock. Passes the changes on, as far as they reach. */
void visits_make(struct visits *visits);

#endif
