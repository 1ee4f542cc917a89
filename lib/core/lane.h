/* A lane's lock, its inbox, and the rule for waking its workers.
 *
 * The rule is kept in one place: whoever releases the lock while there is work, parked workers and nobody
 * looking wakes one worker. That worker takes a job and releases the lock in turn, so wake-ups chain. */
#ifndef PRECEDO_CORE_LANE_H
#define PRECEDO_CORE_LANE_H

#include "core/executor.h"

static inline void lane_lock(struct lane *lane) {
    lock_acquire(&lane->lock);
}

void lane_unlock(struct lane *lane);

/* Releases the urgent lane while the ordinary one stays locked. */
void lane_unlock_inner(struct lane *urgent);

/* Both lanes, with their inboxes collected. */
void executor_lock(precedo_executor *executor);
void executor_unlock(precedo_executor *executor);

/* Locks the lane that a job is in. If it turns out to be final, nothing else there concerns it. */
struct lane *job_lock(const precedo_future *job);

/* Submits without the lock, unless the inbox is closed. */
bool lane_post(struct lane *lane, precedo_future *job);

/* The urgency of the lane's most urgent waiting job. It may be too high, or not yet show one that is on its
 * way, which is why RELAXED will do: whoever acts on it takes the lock and looks. */
static inline bool lane_may_have_work_above(const struct lane *lane, uint64_t urgency) {
    return u64_load(&lane->inbox_urgency, RELAXED) > urgency ||
           u64_load(&lane->queue_urgency, RELAXED) > urgency ||
           u64_load(&lane->overflow_urgency, RELAXED) > urgency;
}

/* Never less than any of those three, and found without a branch. */
static inline uint64_t lane_urgency_ceiling(const struct lane *lane) {
    return u64_load(&lane->inbox_urgency, RELAXED) | u64_load(&lane->queue_urgency, RELAXED) |
           u64_load(&lane->overflow_urgency, RELAXED);
}

/* The rest need the lock. */

/* Moves every job whose submit has returned from the inbox to the queue. */
void lane_collect(struct lane *lane);

/* Makes sure that the front of the queue is the job to start, touching the inbox as seldom as that allows. */
void lane_collect_for_start(struct lane *lane);

/* Opens or closes the inbox, after a change in the phase, the pause or the supply of memory. */
void lane_review_inbox(struct lane *lane);

/* Counts a job in. */
void lane_accept(struct lane *lane, precedo_future *job);

/* Counts out a job that needs nothing more, or a submit that has stopped waiting. */
void lane_retire(struct lane *lane);

void lane_note_queue_length(struct lane *lane);

/* Workers that are about to look at the queue, or would if woken. */
unsigned lane_spare_workers(const struct lane *lane);

/* Sleeps without the lock until this worker is woken. */
void lane_park(struct lane *lane, struct worker *worker);
/* The same for at most `nap`, during which the worker counts as looking. One worker at a time may do it. */
void lane_stand_by(struct lane *lane, struct worker *worker, precedo_duration nap);

void lane_wake_every_worker(struct lane *lane);

/* Wakes the sleepers on a word once the lock is released, so that they do not run straight into it. */
void lane_wake_later(struct lane *lane, struct wake wake);

/* A signal is a counter to sleep on: read it under the lock, find nothing to do, unlock, wait
 * for a change. */
void lane_signal(struct lane *lane, shared_u32 *signal);

/* Sleeps so, on a signal that any of the executor's lanes may give. Both are locked before and after. */
bool executor_await_change(precedo_executor *executor, instant deadline);

#endif
