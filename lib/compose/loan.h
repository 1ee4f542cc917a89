/* The priority that one job has on loan from the jobs that wait for it.
 *
 * A lender is a listener on the job, marked LENDER, with what it lends in `spare`. The job should have the
 * most urgent of those and its own priority. Its own is kept in a loan, which exists only once the two have
 * differed. Unless it says otherwise, a call needs the lock of the job's lane, and a job that
 * is not final. */
#ifndef PRECEDO_COMPOSE_LOAN_H
#define PRECEDO_COMPOSE_LOAN_H

#include <limits.h>

#include "compose/ledger.h"
#include "core/job.h"

enum {
    LENDER = 1 << 16 /* Among a listener's events, above all of the core's. */
};

/* RELAXED: it is written under the lock, by the one thread that also reads it without. */
static inline int lender_priority(const struct listener *lender) {
    return (int)u32_load(&lender->spare, RELAXED);
}

static inline void lender_set_priority(struct listener *lender, int priority) {
    u32_store(&lender->spare, (uint32_t)priority, RELAXED);
}

/* Whether a new lender of this priority has to go through loan_change. */
bool loan_would_change(const precedo_future *job, int priority);

/* Changes what one of the job's lenders lends. Returns whether the job is now due another priority. */
bool loan_change(precedo_future *job, struct listener *lender, int priority);

/* Gives the job a priority of its own, and returns the one that it is now due. */
int loan_set_own(precedo_future *job, int priority);

/* The priority that it has apart from any loan. */
int loan_own(const precedo_future *job);

/* Undoes a loan_set_own that the job's owner refused, unless the job has ended or a later one has come. */
void loan_restore_own(precedo_future *job, int refused, int before);

/* The priority that the job is due, or `otherwise` if it has ended or has never had a loan. */
int loan_due(const precedo_future *job, int otherwise);

/* With no lock, for a job that has a set_priority method: calls that, and again if the loan changes
 * meanwhile. */
precedo_status loan_tell_owner(precedo_future *job, int priority);

#endif
