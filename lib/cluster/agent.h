/* A node's dealings with the server, all on the node's one thread.
 *
 * It has two connections. On the direct one it reports attempts and, in the same call, claims jobs for the
 * workers that they freed. The other is parked in a blocking pop of a bell, with a claim already sent behind
 * it, so that a new job reaches an idle worker with no further round trip. */
#ifndef PRECEDO_CLUSTER_AGENT_H
#define PRECEDO_CLUSTER_AGENT_H

#include "cluster/crew.h"
#include "cluster/server.h"

struct parking {
    struct connection connection;
    unsigned replies_due;      /* 0 if it is not parked. */
    struct vacancies reserved; /* The workers that its claim may fill. */
    instant overdue;           /* When the server should long have answered. */
    bool recalled;             /* The server has been asked to end the wait. */
};

struct agent {
    struct server *server;
    struct crew *crew;
    precedo_duration lease;
    char name[NAME_SIZE + 1];
    uint64_t requests;

    struct connection direct;
    struct parking parking;

    instant sweep_at;    /* When one of the queue's timers is due; 0 for a fresh start. */
    instant review_at;   /* When to look for leases to renew and progress to send. */
    instant announce_at; /* When to renew the new claims, which tells their watchers. */
    bool renewals_due;   /* Some claim may have `to_renew` set. */
    bool backlog; /* The last reply left jobs in the queue. A hint: wrong either way, it costs one call. */
    bool leaving;
};

bool agent_init(struct agent *agent, struct server *server, struct crew *crew, precedo_duration lease);
void agent_hang_up(struct agent *agent);

/* Does what is due. It waits for the direct connection's reply, but not for a job. */
precedo_status agent_act(struct agent *agent, char *error);
/* When agent_act is next due, if no job ends and nothing arrives. */
instant agent_next_act(const struct agent *agent);
/* Takes in what has arrived on the parked connection. */
precedo_status agent_hear(struct agent *agent, char *error);

/* Makes it claim no more jobs. */
void agent_leave(struct agent *agent);
/* Whether it has left, and the server knows all that it has to say. */
bool agent_is_done(const struct agent *agent);

#endif
