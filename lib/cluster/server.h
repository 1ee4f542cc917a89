/* A queue's server, as a cluster, its futures and its nodes share it. Any thread may make these calls. */
#ifndef PRECEDO_CLUSTER_SERVER_H
#define PRECEDO_CLUSTER_SERVER_H

#include "cluster/connection.h"

struct server;

/* It starts with one reference, and has not connected yet. */
precedo_status server_create(const precedo_cluster_options *options, struct server **out, char *error);
struct server *server_retain(struct server *server);
void server_release(struct server *server);

const struct endpoint *server_endpoint(const struct server *server);
/* Whether this process is a fork of the one that created it. */
bool server_is_inherited(const struct server *server);

/* One run of a script. Every script may be repeated without harm. */
struct call {
    enum script script;
    struct packer request;
    /* Within the timeout, repeat it no later than this after a try that may have run. Zero tries once. */
    precedo_duration persist_for;

    struct reply reply; /* Set on success. */
    bool repeated;      /* An earlier try may have reached the server. */
};

/* Runs it on a connection from a small pool. A call that fails and yet may have
 * run is PRECEDO_UNREACHABLE. */
precedo_status server_call(struct server *server, struct call *call, char *error);
void call_clear(struct call *call);
/* Closes the connections that no call is using. */
void server_hang_up(struct server *server);

/* Calls `on_connection`. */
void server_report(const struct server *server, precedo_status status, const char *message);

#endif
