/* Bringing a dependent's edges into line with it: see edges.h. */
#ifndef PRECEDO_COMPOSE_VISIT_H
#define PRECEDO_COMPOSE_VISIT_H

#include "core/job.h"

struct dependent;

/* Dependents whose prerequisites have yet to hear of a change. Zero is empty. */
struct visits {
    struct dependent *first;
};

/* Locked. Notes a change, and returns whether the caller is now the visitor. */
bool visit_take_on(struct dependent *dependent);

/* Locked. The same, and puts it on the list if so. */
void visit_plan(struct dependent *dependent, struct visits *visits);

/* job_reprioritise, for any job that may be a dependent. */
void reprioritise_and_lend(precedo_future *job, int priority, struct visits *visits);

/* With no lock. Passes the changes on, as far as they reach. */
void visits_make(struct visits *visits);

#endif
