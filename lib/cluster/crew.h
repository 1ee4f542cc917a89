/* A node's workers, and the jobs that it has claimed for them. Only the node's thread calls these. */
#ifndef PRECEDO_CLUSTER_CREW_H
#define PRECEDO_CLUSTER_CREW_H

#include <stdalign.h>

#include "base/ring.h"
#include "cluster/format.h"
#include "os/atomic.h"
#include "os/clock.h"

/* One attempt at a remote job, which here is a job of the crew's executor. */
struct claim {
    struct link link;            /* In `running`, then in `finished`. */
    shared_u32 on_urgent_worker; /* A forecast, until the worker corrects it. RELAXED: it stands alone. */

    instant renewed; /* These four are the node's thread's. */
    double progress_sent;
    bool to_renew;
    bool announced;

    const struct crew *crew; /* The rest never changes. */
    precedo_future *future;
    struct hold hold;
    precedo_call call;
    alignas(max_align_t) char bytes[]; /* What `call` and `hold` point to. */
};

struct crew {
    precedo_executor *executor;
    precedo_processes *processes; /* NULL for threads. */
    const precedo_handler *handlers;
    struct vacancies size;
    int urgent_below;
    precedo_completions *ended; /* Its descriptor says when there is something to collect. */

    struct link *running;
    struct link *finished; /* Waiting to be reported. */
};

static inline struct claim *claim_at(struct link *link) {
    return CONTAINER_OF(link, struct claim, link);
}

/* `options` and what it points to have this release's sizes, and `executor` is not NULL. */
precedo_status crew_hire(struct crew *crew, const precedo_node_options *options);
void crew_dismiss(struct crew *crew);
/* Any thread may ask whether it is one of the workers. */
bool crew_has_caller(const struct crew *crew);

struct vacancies crew_vacancies(const struct crew *crew);
/* Gives a job to one of the `idle` workers. Without memory it drops the job, whose lease then runs out. */
void crew_assign(struct crew *crew, const struct assignment *assignment, struct vacancies *idle, instant now);
void crew_interrupt(struct crew *crew);
/* Moves the claims that have ended from `running` to `finished`. */
void crew_collect(struct crew *crew);

void claim_pack_report(const struct claim *claim, struct packer *request);
/* Frees the first of `finished`. */
void crew_forget_finished(struct crew *crew);

#endif
