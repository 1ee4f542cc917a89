/* One connection to the server, through hiredis, for one thread at a time.
 * A failure closes it. That thread must have SIGPIPE blocked, as hiredis sends with a plain write. */
#ifndef PRECEDO_CLUSTER_CONNECTION_H
#define PRECEDO_CLUSTER_CONNECTION_H

#include "cluster/packing.h"
#include "cluster/scripts.h"
#include "cluster/tls.h"
#include "cluster/url.h"
#include "os/clock.h"

/* Room for a key or a channel: the queue's key, then a suffix. */
#define KEY_SIZE (PRECEDO_CLUSTER_MAX_NAME + 64)

/* All that it takes to reach one queue. It never changes. */
struct endpoint {
    struct url url;
    struct tls *tls; /* NULL without TLS. */
    precedo_duration timeout;
    char key[PRECEDO_CLUSTER_MAX_NAME + sizeof "precedo:{}"];
};

/* With only `endpoint` set, it is closed. */
struct connection {
    const struct endpoint *endpoint;
    struct redisContext *redis;
    bool has_library; /* These two say what the server was given on this connection. */
    bool has_script;
};

/* What the server said: a script's string, or the parts of an array. */
struct reply {
    struct redisReply *redis;
};

struct span reply_text(struct reply reply);
/* Empty if there is no such part. */
struct span reply_part(struct reply reply, size_t index);
void reply_free(struct reply reply);

/* Connects and logs in, unless it is open already. */
precedo_status connection_open(struct connection *connection, char *error);
void connection_close(struct connection *connection);
/* Closes one that awaits no reply if the server has hung up meanwhile. */
void connection_check(struct connection *connection);
/* -1 if it is closed. */
int connection_descriptor(const struct connection *connection);

/* These two only buffer; connection_flush sends. */
precedo_status connection_put_command(struct connection *connection, const char *const *words, char *error);
precedo_status connection_put_script(struct connection *connection, enum script script,
                                     const struct packer *request, char *error);
precedo_status connection_flush(struct connection *connection, char *error);

/* Reads what has arrived, once the descriptor is readable. */
precedo_status connection_read(struct connection *connection, char *error);
/* Takes the next reply among those read, or leaves `reply->redis` NULL. An error reply becomes a status. */
precedo_status connection_take(struct connection *connection, struct reply *reply, char *error);
/* Flushes, then waits for the next reply. */
precedo_status connection_await(struct connection *connection, struct reply *reply, char *error);
/* Opens, sends and awaits. */
precedo_status connection_run(struct connection *connection, enum script script, const struct packer *request,
                              struct reply *reply, char *error);

/* Closes it, saying that the server was silent for too long, or that its reply made no sense. */
precedo_status connection_timed_out(struct connection *connection, char *error);
precedo_status connection_garbled(struct connection *connection, char *error);

#endif
