#include "compose/edges.h"

#include <stdlib.h>
#include <string.h>

#include "base/inlining.h"
#include "compose/loan.h"
#include "core/ending.h"
#include "core/lane.h"
#include "core/place.h"

/* Hearing from prerequisites */

static bool is_satisfied_by(const struct dependent *dependent, const precedo_future *ended) {
    return ended->outcome.status == PRECEDO_OK || dependent->rule == PRECEDO_AFTER_ANY_ENDING;
}

/* Returns whether that was the last. */
static bool count_down(struct dependent *dependent, uint32_t by) {
    return u32_load(&dependent->pending, ACQUIRE) == by || u32_add(&dependent->pending, -by, ACQ_REL) == by;
}

/* Locked. */
static void unblock(struct dependent *dependent) {
    if (job_place(dependent->job) != PLACE_BLOCKED) return;
    dependent->unblocked = true;
    job_unblock(dependent->job);
}

static void lock_and_unblock(struct dependent *dependent) {
    struct lane *const lane = job_lock(dependent->job);
    unblock(dependent);
    lane_unlock(lane);
}

static void end_like(struct dependent *dependent, const precedo_future *prerequisite) {
    char *const message = prerequisite->message ? strdup(prerequisite->message) : NULL;
    struct lane *const lane = job_lock(dependent->job);
    const bool in_time = job_place(dependent->job) == PLACE_BLOCKED;
    if (in_time) job_end(dependent->job, prerequisite->outcome, message, NULL);
    lane_unlock(lane);
    if (!in_time) free(message);
}

/* Only a success unblocks on the spot: whoever cancels under the lock may be walking the lane's jobs. */
static void hear_ended(struct edge *edge, precedo_future *prerequisite) {
    struct dependent *const dependent = edge->dependent;
    if (is_satisfied_by(dependent, prerequisite) && !count_down(dependent, 1)) return;
    if (prerequisite->outcome.status == PRECEDO_OK && job_lane(dependent->job) == job_lane(prerequisite)) {
        unblock(dependent);
    } else {
        job_retain(dependent->job); /* It cannot be freed yet: its last visit needs the lock that is held. */
        job_stay_on(prerequisite, &edge->listener);
    }
}

OUT_OF_LINE static void hear_settled(struct dependent *dependent, const precedo_future *prerequisite) {
    if (is_satisfied_by(dependent, prerequisite))
        lock_and_unblock(dependent);
    else
        end_like(dependent, prerequisite);
    job_release(dependent->job);
}

HOT_PATH static void hear_prerequisite(struct listener *listener, precedo_future *job, enum job_event event) {
    struct edge *const edge = CONTAINER_OF(listener, struct edge, listener);
    if (event == JOB_ENDED)
        hear_ended(edge, job);
    else
        hear_settled(edge->dependent, job);
}

/* Attaching */

/* Attaches the next edges, as far as that can be done holding `lane`, which may be NULL. Adds those that were
 * satisfied already to `*satisfied`. Returns whether each is lending `priority`, as it should. */
static bool attach_some(struct dependent *dependent, const struct lane *lane, int priority,
                        uint32_t *satisfied) {
    bool lending = true;
    for (unsigned done = 0; dependent->attached < dependent->count && (!lane || done < EDGES_PER_HOLD);
         done++) {
        precedo_future *const prerequisite = prerequisites_of(dependent)[dependent->attached];
        const bool final = job_is_final(prerequisite);
        if (final ? !is_satisfied_by(dependent, prerequisite) : job_lane(prerequisite) != lane) break;

        struct edge *const edge = &dependent->edges[dependent->attached++];
        *edge = (struct edge){{.notify = hear_prerequisite, .events = JOB_ENDED | LENDER}, dependent};
        const bool needs_loan = !final && loan_would_change(prerequisite, priority);
        lender_set_priority(&edge->listener, needs_loan ? LENDS_NOTHING : priority);
        if (!final) job_add_listener(prerequisite, &edge->listener);
        lending &= !needs_loan;
        *satisfied += final;
    }
    return lending;
}

bool edges_attach_the_rest(struct dependent *dependent, int priority) {
    uint32_t satisfied = 0;
    attach_some(dependent, NULL, priority, &satisfied);
    while (dependent->attached < dependent->count) {
        const precedo_future *const next = prerequisites_of(dependent)[dependent->attached];
        if (job_is_final(next) && !is_satisfied_by(dependent, next)) {
            end_like(dependent, next);
            return false;
        }
        struct lane *const lane = job_lock(next);
        attach_some(dependent, lane, priority, &satisfied);
        lane_unlock(lane);
        attach_some(dependent, NULL, priority, &satisfied);
    }
    if (count_down(dependent, satisfied + 1)) lock_and_unblock(dependent);
    return true;
}

bool edges_attach_nearby(struct dependent *dependent) {
    const precedo_future *const job = dependent->job;
    uint32_t satisfied = dependent->first_edge;
    const bool lending = attach_some(dependent, job_lane(job), job->item.priority, &satisfied);
    const bool complete = dependent->attached == dependent->count;
    /* A plain store will do: every edge that could count down needs the lock that is held. */
    const uint32_t pending = dependent->count - satisfied + !complete;
    u32_store(&dependent->pending, pending, RELAXED);
    if (!pending) unblock(dependent);
    return complete && lending;
}

void retain_prerequisites(struct dependent *dependent, precedo_future *const *prerequisites) {
    uint32_t first_edge = 0;
    for (uint32_t i = 0; i < dependent->count; i++) {
        precedo_future *const job = prerequisites_of(dependent)[i] = prerequisites[i];
        job_retain(job);
        first_edge += first_edge == i && job_is_final(job) && is_satisfied_by(dependent, job);
    }
    dependent->attached = dependent->first_edge = first_edge;
}

void release_prerequisites(struct dependent *dependent) {
    for (uint32_t i = 0; i < dependent->count; i++) job_release(prerequisites_of(dependent)[i]);
}
