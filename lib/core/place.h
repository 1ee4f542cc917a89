/* Moving a job between the places where it waits. All of these need the lock of its lane. */
#ifndef PRECEDO_CORE_PLACE_H
#define PRECEDO_CORE_PLACE_H

#include "core/executor.h"

/* From nowhere to the queue, behind its equals. */
void job_enqueue(precedo_future *job);

/* From nowhere to the queue, at the place that it had there. */
void job_requeue(precedo_future *job, uint64_t ticket);

/* From nowhere to the queue, or to PLACE_DELAYED if schedule->due is set. */
void job_enqueue_when_due(precedo_future *job);

/* From nowhere to PLACE_BLOCKED, and on from there as if just submitted. */
void job_block(precedo_future *job);
void job_unblock(precedo_future *job);

/* From wherever it waits to nowhere. It keeps its place in the bound. */
void job_withdraw(precedo_future *job);

/* Whether only a cancel is sure to end this job, whatever becomes of its prerequisites. */
bool job_may_wait_forever(const precedo_future *job);

/* These two need both locks, and a job that has not ended. */

/* A waiting job goes behind its new equals. For any other, the priority counts from when it next waits. */
void job_reprioritise(precedo_future *job, int priority);

/* Moves a job that is not in a queue to the lane that its priority belongs in. */
void job_rehome(precedo_future *job);

#endif
