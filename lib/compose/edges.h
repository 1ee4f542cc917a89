/* A dependent is blocked, with an edge listening to each of its prerequisites, until the last has ended.
 *
 * Each edge is under the lock of its prerequisite, and no thread holds two executors' locks. So attaching
 * edges, changing what they lend and taking them off again is done by a visit: one thread at a time goes
 * round the edges with no lock of the dependent's, until they agree with it. A visit that changes another
 * dependent's priority puts that one on a list, so nothing recurses.
 *
 * A link in a chain within one lane needs no visit. It attaches as it is accepted, is queued by the ending of
 * the link before, and lets go of that as it ends, all under locks that were held anyway. */
#ifndef PRECEDO_COMPOSE_EDGES_H
#define PRECEDO_COMPOSE_EDGES_H

#include "core/job.h"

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
    struct listener listener; /* On its own job. `spare` is for drain.c. */
    precedo_future *job;
    uint32_t count;
    uint32_t first_edge; /* Those before it had succeeded by the submit, so their memory is never touched. */
    /* Prerequisites yet to end, and one more until all are attached. ACQ_REL, so whoever takes it to 0 has
     * seen every result. */
    shared_u32 pending;
    precedo_after_rule rule;

    /* Locked, which here means the lock of its own lane. */
    bool unblocked; /* Once set, every edge is done with. */
    bool ended;
    bool visited; /* A thread has taken on the visit, and has a reference for it. */
    bool changed; /* Since that thread last looked. */

    /* The visitor's. */
    uint32_t attached;
    union {
        struct dependent *next;        /* In its list of visits. */
        struct submission *submission; /* Until it is accepted. */
    };

    struct edge edges[]; /* The prerequisites follow, as an array of their own. */
};

extern const struct job_methods dependent_methods;

static inline struct dependent *dependent_of(const precedo_future *job) {
    struct job_kind *const kind = job_kind(job);
    return kind && kind->methods == &dependent_methods ? CONTAINER_OF(kind, struct dependent, kind) : NULL;
}

static inline precedo_future **prerequisites_of(struct dependent *dependent) {
    return (precedo_future **)(dependent->edges + dependent->count);
}

/* Locked, as it is accepted. Attaches the edges that this lock allows. False if a visit must do the rest. */
bool edges_attach_nearby(struct dependent *dependent);

/* For its visitor. Edges that would change a loan lend nothing yet. False if a prerequisite has ended it. */
bool edges_attach_the_rest(struct dependent *dependent, int priority);

/* Before it is submitted. */
void retain_prerequisites(struct dependent *dependent, precedo_future *const *prerequisites);

void release_prerequisites(struct dependent *dependent);

#endif
