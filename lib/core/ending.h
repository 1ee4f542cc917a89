/* How every job ends, whoever ends it and why.
 *
 * A job ends under its lane's lock, but users' code may not run there. So whatever has to run around the
 * moment that it turns final is noted as a chore of the calling thread, which must call chores_run once it
 * has unlocked. A chore may end more jobs; theirs join the list, so a chain of any length
 * needs no recursion. */
#ifndef PRECEDO_CORE_ENDING_H
#define PRECEDO_CORE_ENDING_H

#include "core/executor.h"

/* Locked. Ends a job that is waiting or external, or whose body has returned. It takes `message`, which is
 * from malloc or NULL. If there is a result, job_drop_arg must have been called. */
void job_end(precedo_future *job, struct outcome outcome, char *message, void *result);

static inline void job_end_unrun(precedo_future *job, precedo_status status) {
    job_end(job, (struct outcome){.status = status}, NULL, NULL);
}

/* In JOB_ENDED, for a listener that has a reference to the job: it will hear JOB_SETTLED after all. */
void job_stay_on(precedo_future *job, struct listener *listener);

/* Locked. Asks a running job to stop, for PRECEDO_OVERRAN or PRECEDO_CANCELLED. False if it was cancelled. */
bool job_request_stop(precedo_future *job, precedo_status reason);

/* Locked. What precedo_future_cancel does, for a job that has no method for it. */
bool job_cancel_locked(precedo_future *job, bool interrupt);

static inline bool chores_pending(void) {
    return this_thread.chores.first != NULL;
}

void chores_run(void);

/* For a callback that is about to wait: what it waits for may be behind it among this thread's chores.
 * Those may wait in their turn, so this is false, and does nothing, if there is no stack to spare. */
bool chores_run_those_behind(void);

/* The same, and the callbacks of this executor's jobs too, since it is not idle until they have run. */
void chores_finish_those_of(const precedo_executor *executor);

#endif
