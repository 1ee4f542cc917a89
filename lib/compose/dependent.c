/* A dependent is blocked, with an edge listening to each of its prerequisites, until the last has ended.
 *
 * Each edge is under the lock of its prerequisite, and no thread holds two executors' locks. So attaching
 * edges, changing what they lend and taking them off again is done by a visit: one thread at a time goes
 * round the edges with no lock of the dependent's, until they agree with it. A visit that changes another
 * dependent's priority puts that one on a list, so nothing recurses.
 *
 * A link in a chain within one lane needs no visit. It attaches as it is accepted, is queued by the ending of
 * the link before, and lets go of that as it ends, all under locks that were held anyway. */
#include "compose/dependent.h"

#include <precedo/compose.h>
#include <stdlib.h>
#include <string.h>

#include "compose/listen.h"
#include "compose/loan.h"
#include "core/ending.h"
#include "core/place.h"
#include "core/registry.h"

enum {
    EDGES_PER_HOLD = 32 /* The most that are dealt with while workers wait for the lock. */
};

struct edge {
    struct listener listener; /* A lender. */
    struct dependent *dependent;
};

/* It lasts as long as its job, but holds its prerequisites only until that has ended. */
struct dependent {
    struct job_kind kind;
    struct listener listener;
    precedo_future *job;
    uint32_t count;
    /* Prerequisites yet to end, and one more until all are attached. ACQ_REL, so whoever takes it to 0 has
     * seen every result. */
    shared_u32 pending;
    /* It may be waiting for a promise or a periodic job. RELAXED: see may_never_end. */
    shared_u32 endless;
    precedo_after_rule rule;

    /* Locked. */
    bool unblocked; /* Once set, every edge is done with. */
    bool ended;
    bool visited; /* A thread has taken on the visit, and has a reference for it. */
    bool changed; /* Since that thread last looked. */

    /* The visitor's. */
    uint32_t attached;
    union {
        struct dependent *next; /* In its list of visits. */
        struct visits *submitters;
    };

    struct edge edges[]; /* The prerequisites follow, as an array of their own. */
};

static const struct job_methods dependent_methods;

static struct dependent *dependent_of(const precedo_future *job) {
    struct job_kind *const kind = job_kind(job);
    return kind && kind->methods == &dependent_methods ? CONTAINER_OF(kind, struct dependent, kind) : NULL;
}

static precedo_future **prerequisites_of(struct dependent *dependent) {
    return (precedo_future **)(dependent->edges + dependent->count);
}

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
    u32_store(&dependent->endless, false, RELAXED);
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

static void hear_settled(struct dependent *dependent, const precedo_future *prerequisite) {
    if (is_satisfied_by(dependent, prerequisite))
        lock_and_unblock(dependent);
    else
        end_like(dependent, prerequisite);
    job_release(dependent->job);
}

static void hear_prerequisite(struct listener *listener, precedo_future *job, enum job_event event) {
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

/* False if a prerequisite has ended the dependent. */
static bool attach_the_rest(struct dependent *dependent, int priority) {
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

/* Visits */

/* Locked. Returns whether the caller is now the visitor. */
static bool ask_for_visit(struct dependent *dependent) {
    dependent->changed = true;
    if (dependent->visited) return false;
    dependent->visited = true;
    job_retain(dependent->job);
    return true;
}

static void plan_visit(struct dependent *dependent, struct visits *visits) {
    if (!ask_for_visit(dependent)) return;
    dependent->next = visits->first;
    visits->first = dependent;
}

void reprioritise_and_lend(precedo_future *job, int priority, struct visits *visits) {
    job_reprioritise(job, priority);
    if (job_place(job) == PLACE_BLOCKED && dependent_of(job)) plan_visit(dependent_of(job), visits);
}

static void apply_loan(precedo_future *job, struct visits *visits) {
    precedo_executor *const executor = job_executor(job);
    executor_lock(executor);
    const int due = loan_due(job, job->item.priority);
    const bool has_owner = job_methods(job)->set_priority != NULL;
    if (!has_owner && due != job->item.priority) reprioritise_and_lend(job, due, visits);
    const bool tell_owner = has_owner && job_place(job) != PLACE_ENDED;
    executor_unlock(executor);
    if (tell_owner) loan_tell_owner(job, due);
}

/* The lock is taken even for a final prerequisite, as the edge may be hearing of that. */
static void change_edge(struct edge *edge, precedo_future *prerequisite, int priority, bool detach,
                        struct visits *visits) {
    struct lane *const lane = job_lock(prerequisite);
    const bool listening = !job_is_final(prerequisite);
    const bool due_another = listening && loan_change(prerequisite, &edge->listener, priority);
    if (listening && detach) ring_remove(&prerequisite->listeners, &edge->listener.link);
    lane_unlock(lane);
    if (due_another) apply_loan(prerequisite, visits);
}

static void lend(struct dependent *dependent, int priority, struct visits *visits) {
    precedo_future *const *const prerequisites = prerequisites_of(dependent);
    for (uint32_t i = 0; i < dependent->attached; i++)
        if (lender_priority(&dependent->edges[i].listener) != priority && !job_is_final(prerequisites[i]))
            change_edge(&dependent->edges[i], prerequisites[i], priority, false, visits);
}

static void release_prerequisites(struct dependent *dependent) {
    for (uint32_t i = 0; i < dependent->count; i++) job_release(prerequisites_of(dependent)[i]);
}

static void let_go(struct dependent *dependent, struct visits *visits) {
    for (uint32_t i = 0; !dependent->unblocked && i < dependent->attached; i++)
        change_edge(&dependent->edges[i], prerequisites_of(dependent)[i], LENDS_NOTHING, true, visits);
    release_prerequisites(dependent);
}

static void visit(struct dependent *dependent, struct visits *visits) {
    for (bool again = true; again;) {
        struct lane *const lane = job_lock(dependent->job);
        const bool ended = dependent->ended;
        const int priority = dependent->job->item.priority;
        again = dependent->visited = dependent->changed;
        dependent->changed = false;
        lane_unlock(lane);

        if (again && ended)
            let_go(dependent, visits);
        else if (again && (dependent->attached == dependent->count || attach_the_rest(dependent, priority)))
            lend(dependent, priority, visits);
    }
    job_release(dependent->job);
}

void visits_make(struct visits *visits) {
    while (visits->first) {
        struct dependent *const dependent = visits->first;
        visits->first = dependent->next;
        visit(dependent, visits);
    }
}

/* Hearing from its own job */

static void hear_accepted(struct dependent *dependent) {
    const precedo_future *const job = dependent->job;
    uint32_t satisfied = 0;
    const bool lending = attach_some(dependent, job_lane(job), job->item.priority, &satisfied);
    const bool complete = dependent->attached == dependent->count;
    /* A plain store will do: every edge that could count down needs the lock that is held. */
    const uint32_t pending = dependent->count - satisfied + !complete;
    u32_store(&dependent->pending, pending, RELAXED);
    if (!pending) unblock(dependent);
    if (!complete || !lending) plan_visit(dependent, dependent->submitters);
}

static bool may_release_locked(struct dependent *dependent) {
    if (!dependent->unblocked || dependent->visited || dependent->count > EDGES_PER_HOLD) return false;
    for (uint32_t i = 0; i < dependent->count; i++) {
        const precedo_future *const job = prerequisites_of(dependent)[i];
        const struct details *const details = job_details(job);
        if (details && ((details->drop_result && job->result) || (details->kind && !dependent_of(job))))
            return false;
    }
    return true;
}

static void hear_ending(struct dependent *dependent) {
    dependent->ended = true;
    if (may_release_locked(dependent))
        release_prerequisites(dependent);
    else if (ask_for_visit(dependent))
        dependent->listener.events |= JOB_SETTLED;
}

static void hear_own_job(struct listener *listener, precedo_future *job, enum job_event event) {
    (void)job;
    struct dependent *const dependent = CONTAINER_OF(listener, struct dependent, listener);
    if (event == JOB_ACCEPTED) {
        hear_accepted(dependent);
    } else if (event == JOB_ENDING) {
        hear_ending(dependent);
    } else {
        dependent->next = NULL;
        visits_make(&(struct visits){dependent});
    }
}

/* Its methods */

static precedo_future *const *prerequisites(const precedo_future *job, size_t *count) {
    *count = dependent_of(job)->count;
    return prerequisites_of(dependent_of(job));
}

/* With no lock of the job's. */
static bool may_never_end(const precedo_future *job) {
    if (job_is_final(job)) return false;
    if (job_executor(job) == registry_executor_of_promises()) return true;
    if (job_is_periodic(job)) return true;
    return dependent_of(job) && u32_load(&dependent_of(job)->endless, RELAXED);
}

/* The drain sees to prerequisites in its own executor, and their endings pass down as usual. */
static bool may_wait_forever(const precedo_future *job) {
    struct dependent *const dependent = dependent_of(job);
    for (uint32_t i = 0; i < dependent->count; i++) {
        const precedo_future *const prerequisite = prerequisites_of(dependent)[i];
        if (job_executor(prerequisite) != job_executor(job) && may_never_end(prerequisite)) return true;
    }
    return false;
}

static size_t size_for(size_t count) {
    return sizeof(struct dependent) + count * (sizeof(struct edge) + sizeof(precedo_future *));
}

static void dependent_free(struct dependent *dependent) {
    if (size_for(dependent->count) <= POOL_MAX_SIZE)
        pool_free(dependent);
    else
        free(dependent);
}

static void destroy(precedo_future *job) {
    dependent_free(dependent_of(job));
}

static const struct job_methods dependent_methods = {
    .prerequisites = prerequisites,
    .may_wait_forever = may_wait_forever,
    .destroy = destroy,
};

/* Submitting */

static precedo_status check_after(const precedo_job *description) {
    const precedo_after_rule rule = description->after_rule;
    if (!description->after || description->after_count > PRECEDO_MAX_PREREQUISITES ||
        (rule != PRECEDO_AFTER_SUCCESS && rule != PRECEDO_AFTER_ANY_ENDING))
        return PRECEDO_INVALID;
    precedo_status status = PRECEDO_OK;
    for (size_t i = 0; i < description->after_count && status == PRECEDO_OK; i++)
        status = future_check(description->after[i]);
    return status;
}

precedo_status dependent_create(precedo_executor *executor, const precedo_job *description,
                                struct dependent **out) {
    const precedo_status status = check_after(description);
    if (status != PRECEDO_OK) return status;
    const size_t size = size_for(description->after_count);
    struct dependent *const dependent =
        size <= POOL_MAX_SIZE ? alloc_for(lane_for(executor, description->priority), size) : malloc(size);
    if (!dependent) return PRECEDO_NO_RESOURCES;

    *dependent = (struct dependent){
        .kind = {&dependent_methods},
        .listener = {.notify = hear_own_job, .events = JOB_ACCEPTED | JOB_ENDING},
        .count = (uint32_t)description->after_count,
        .rule = description->after_rule,
    };
    for (uint32_t i = 0; i < dependent->count; i++) {
        precedo_future *const prerequisite = prerequisites_of(dependent)[i] = description->after[i];
        job_retain(prerequisite);
        if (may_never_end(prerequisite)) u32_store(&dependent->endless, true, RELAXED);
    }
    *out = dependent;
    return PRECEDO_OK;
}

struct job_role dependent_role(struct dependent *dependent) {
    return (struct job_role){.kind = &dependent->kind, .place = PLACE_BLOCKED};
}

precedo_status dependent_submit(struct dependent *dependent, precedo_future *job,
                                const precedo_job *description, precedo_future **out) {
    struct visits visits = {0};
    dependent->job = job;
    dependent->submitters = &visits;
    job_add_listener(job, &dependent->listener);
    const precedo_status status = job_submit(job, description, dependent_role(dependent), out);
    if (visits.first) {
        visits_make(&visits);
        chores_run();
    }
    return status;
}

void dependent_discard(struct dependent *dependent) {
    release_prerequisites(dependent);
    dependent_free(dependent);
}

/* From inside its body */

precedo_future *precedo_prerequisite(size_t index) {
    struct dependent *const dependent = this_thread.attempt ? dependent_of(this_thread.attempt->job) : NULL;
    return dependent && index < dependent->count ? prerequisites_of(dependent)[index] : NULL;
}
