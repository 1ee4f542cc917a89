#include "compose/dependent.h"

#include <precedo/compose.h>
#include <stdlib.h>

#include "base/inlining.h"
#include "compose/drain.h"
#include "compose/edges.h"
#include "compose/listen.h"
#include "compose/visit.h"
#include "core/ending.h"
#include "core/registry.h"

/* What acceptance leaves for the submitter to do once it has unlocked. */
struct submission {
    struct visits visits;
    bool in_drain; /* Then it has a reference to the job. */
};

/* Hearing from its own job */

static void hear_accepted(struct dependent *dependent) {
    struct submission *const submission = dependent->submission;
    if (!edges_attach_nearby(dependent)) visit_plan(dependent, &submission->visits);
    submission->in_drain = job_executor(dependent->job)->phase != PHASE_OPEN;
    if (submission->in_drain) job_retain(dependent->job);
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
    else if (visit_take_on(dependent))
        dependent->listener.events |= JOB_SETTLED;
}

HOT_PATH static void hear_own_job(struct listener *listener, precedo_future *job, enum job_event event) {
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

const struct job_methods dependent_methods = {
    .prerequisites = prerequisites,
    .finish_drain = drain_judge_all,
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
    retain_prerequisites(dependent, description->after);
    *out = dependent;
    return PRECEDO_OK;
}

struct job_role dependent_role(struct dependent *dependent) {
    return (struct job_role){.kind = &dependent->kind, .place = PLACE_BLOCKED};
}

precedo_status dependent_submit(struct dependent *dependent, precedo_future *job,
                                const precedo_job *description, precedo_future **out) {
    struct submission submission = {0};
    dependent->job = job;
    dependent->submission = &submission;
    job_add_listener(job, &dependent->listener);
    const precedo_status status = job_submit(job, description, dependent_role(dependent), out);
    visits_make(&submission.visits);
    if (submission.in_drain) drain_judge(job);
    if (chores_pending()) chores_run();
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
