/** @file
 * Cancelling, reprioritising, waiting for and counting many jobs in one call.
 *
 * A job joins by naming the group at submit, and is a member until its future is final, held or not. A group
 * can be used again and again: a call affects the members that it has at that moment, and takes time in
 * proportion to their number, whatever else is queued. Any thread may make these calls, even after the
 * executor is gone.
 */
#ifndef PRECEDO_GROUP_H
#define PRECEDO_GROUP_H

#include <precedo/job.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Every job that has joined a group, by where it stands. All are read at one instant, and a job counts as
 * ended exactly when its future is final. */
typedef struct precedo_group_counts {
    size_t waiting;   /**< Queued, delayed, yielded, backing off, or waiting for prerequisites. */
    size_t running;   /**< On a worker. */
    size_t succeeded; /**< Ended `PRECEDO_OK`. */
    size_t failed;    /**< Ended `PRECEDO_FAILED`. */
    size_t cancelled; /**< Ended `PRECEDO_CANCELLED`. */
    size_t expired;   /**< Ended `PRECEDO_EXPIRED`. */
    size_t overran;   /**< Ended `PRECEDO_OVERRAN`. */
    size_t evicted;   /**< Ended `PRECEDO_FULL`. */
} precedo_group_counts;

/** Makes an empty group.
 *
 * @param executor Whose jobs it is for. Any other gives `PRECEDO_INVALID` to a job that names the group.
 * @param out Receives the group, or NULL on failure.
 * @return `PRECEDO_OK`, `PRECEDO_INVALID`, `PRECEDO_NO_RESOURCES` or `PRECEDO_FORKED`.
 */
PRECEDO_API PRECEDO_MUST_USE precedo_status precedo_group_create(precedo_executor *executor,
                                                                 precedo_group **out);

/** Adds a job that has been submitted to the group's executor. A job may be in several groups. Adding a
 * member changes nothing, and adding a job that is final only adds to the counts.
 *
 * @return `PRECEDO_OK`, `PRECEDO_INVALID`, `PRECEDO_NO_RESOURCES` or `PRECEDO_FORKED`.
 */
PRECEDO_API PRECEDO_MUST_USE precedo_status precedo_group_add(precedo_group *group, precedo_future *future);

/** Does precedo_future_cancel() to every member, in one step that no worker can come between: stopping one
 * member never lets another start. Loops are cancelled just after that step.
 *
 * @param group The group.
 * @param interrupt Whether to cancel running members too.
 * @param cancelled NULL, or receives how many this call cancelled.
 * @return `PRECEDO_OK`; or, with nothing changed, `PRECEDO_INVALID`, `PRECEDO_FORKED`, or
 * `PRECEDO_NO_RESOURCES`, which only a group with a loop in it can give.
 */
PRECEDO_API precedo_status precedo_group_cancel(precedo_group *group, bool interrupt, size_t *cancelled);

/** Does precedo_future_set_priority() to every member that is not running, in one such step. They keep the
 * order in which they joined, except that those queued for urgent workers come first.
 *
 * @param group The group.
 * @param priority The new priority.
 * @param moved NULL, or receives how many were given it.
 * @return As precedo_group_cancel().
 */
PRECEDO_API precedo_status precedo_group_set_priority(precedo_group *group, int priority, size_t *moved);

/** Waits until the group has no members, those that join meanwhile included. Their callbacks may still be
 * running. Inside a job, an untimed wait runs members and their prerequisites, as precedo_future_get() does.
 *
 * @return `PRECEDO_OK`, however they ended, or `PRECEDO_TIMEOUT`; or `PRECEDO_DEADLOCK` (as from a member),
 * `PRECEDO_NO_RESOURCES`, `PRECEDO_INVALID` or `PRECEDO_FORKED`.
 */
PRECEDO_API precedo_status precedo_group_wait(precedo_group *group, precedo_duration timeout);

/** The group's counts, which are all zero for NULL or a group inherited through `fork`. */
PRECEDO_API precedo_group_counts precedo_group_count(precedo_group *group);

/** Gives the group up, without waiting or cancelling. It is freed when its last member has ended, so members
 * may go on using it while they run. NULL is fine. */
PRECEDO_API void precedo_group_release(precedo_group *group);

#ifdef __cplusplus
}
#endif

#endif
