#include "compose/visit.h"

#include "base/inlining.h"
#include "compose/edges.h"
#include "compose/loan.h"
#include "core/lane.h"
#include "core/place.h"

bool visit_take_on(struct dependent *dependent) {
    dependent->changed = true;
    if (dependent->visited) return false;
    dependent->visited = true;
    job_retain(dependent->job);
    return true;
}

void visit_plan(struct dependent *dependent, struct visits *visits) {
    if (!visit_take_on(dependent)) return;
    dependent->next = visits->first;
    visits->first = dependent;
}

void reprioritise_and_lend(precedo_future *job, int priority, struct visits *visits) {
    job_reprioritise(job, priority);
    if (job_place(job) == PLACE_BLOCKED && dependent_of(job)) visit_plan(dependent_of(job), visits);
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
    for (uint32_t i = dependent->first_edge; i < dependent->attached; i++)
        if (lender_priority(&dependent->edges[i].listener) != priority && !job_is_final(prerequisites[i]))
            change_edge(&dependent->edges[i], prerequisites[i], priority, false, visits);
}

static void let_go(struct dependent *dependent, struct visits *visits) {
    for (uint32_t i = dependent->first_edge; !dependent->unblocked && i < dependent->attached; i++)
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
        else if (again &&
                 (dependent->attached == dependent->count || edges_attach_the_rest(dependent, priority)))
            lend(dependent, priority, visits);
    }
    job_release(dependent->job);
}

OUT_OF_LINE void visits_make(struct visits *visits) {
    while (visits->first) {
        struct dependent *const dependent = visits->first;
        visits->first = dependent->next;
        visit(dependent, visits);
    }
}
