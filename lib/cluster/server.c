#include "cluster/server.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cluster/error.h"
#include "cluster/format.h"
#include "cluster/waiting.h"
#include "os/atomic.h"

#define DEFAULT_TIMEOUT PRECEDO_SECONDS(10)
#define POOL_SIZE 8

struct server {
    struct endpoint endpoint; /* These four never change. */
    pid_t creator;
    void (*on_connection)(void *context, precedo_status status, const char *message);
    void *context;

    shared_u32 references; /* Each ACQ_REL decrement pairs with the last one. */

    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t returned;
    struct connection idle[POOL_SIZE]; /* A stack, so that a light load keeps to one connection. */
    size_t idle_count;
};

static precedo_status set_endpoint(struct endpoint *endpoint, const precedo_cluster_options *options,
                                   char *error) {
    const char *const queue = options->queue ? options->queue : "default";
    if (!is_name(queue, PRECEDO_CLUSTER_MAX_NAME) || strpbrk(queue, "{}"))
        return explain(error, PRECEDO_INVALID, "a queue's name takes 1 to %d bytes, and no braces",
                       PRECEDO_CLUSTER_MAX_NAME);
    snprintf(endpoint->key, sizeof endpoint->key, "precedo:{%s}", queue);

    if (options->timeout < 0) return explain(error, PRECEDO_INVALID, "timeout is negative");
    endpoint->timeout = options->timeout ? options->timeout : DEFAULT_TIMEOUT;

    const precedo_status status = url_parse(&endpoint->url, options->url, error);
    if (status != PRECEDO_OK) return status;
    if (endpoint->url.tls) return tls_create(options, &endpoint->tls, error);
    if (options->ca_file || options->certificate_file || options->key_file)
        return explain(error, PRECEDO_INVALID, "certificates are given, but the URL is not a rediss:// one");
    return PRECEDO_OK;
}

precedo_status server_create(const precedo_cluster_options *options, struct server **out, char *error) {
    struct server *const server = malloc(sizeof *server);
    if (!server) return out_of_memory(error);
    *server = (struct server){
        .creator = getpid(),
        .on_connection = options->on_connection,
        .context = options->context,
        .references = {1},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .returned = PTHREAD_COND_INITIALIZER,
        .idle_count = POOL_SIZE,
    };
    for (size_t i = 0; i < POOL_SIZE; i++) server->idle[i].endpoint = &server->endpoint;

    const precedo_status status = set_endpoint(&server->endpoint, options, error);
    if (status == PRECEDO_OK)
        *out = server;
    else
        server_release(server);
    return status;
}

struct server *server_retain(struct server *server) {
    u32_add(&server->references, 1, RELAXED); /* The caller's own reference keeps it alive. */
    return server;
}

void server_release(struct server *server) {
    if (u32_add(&server->references, (uint32_t)-1, ACQ_REL) != 1) return;
    server_hang_up(server);
    tls_destroy(server->endpoint.tls);
    url_clear(&server->endpoint.url);
    free(server);
}

const struct endpoint *server_endpoint(const struct server *server) {
    return &server->endpoint;
}

bool server_is_inherited(const struct server *server) {
    return server->creator != getpid();
}

void server_hang_up(struct server *server) {
    pthread_mutex_lock(&server->lock);
    for (size_t i = 0; i < server->idle_count; i++) connection_close(&server->idle[i]);
    pthread_mutex_unlock(&server->lock);
}

static bool borrow(struct server *server, struct connection *connection) {
    const instant deadline = deadline_after(server->endpoint.timeout);
    const struct timespec until = {.tv_sec = deadline / 1000000000, .tv_nsec = deadline % 1000000000};
    pthread_mutex_lock(&server->lock);
    while (server->idle_count == 0 &&
           pthread_cond_clockwait(&server->returned, &server->lock, CLOCK_MONOTONIC, &until) == 0) {
    }
    const bool found = server->idle_count > 0;
    if (found) *connection = server->idle[--server->idle_count];
    pthread_mutex_unlock(&server->lock);
    return found;
}

static void give_back(struct server *server, const struct connection *connection) {
    pthread_mutex_lock(&server->lock);
    server->idle[server->idle_count++] = *connection;
    pthread_cond_signal(&server->returned);
    pthread_mutex_unlock(&server->lock);
}

/* Sets `call->repeated` if it fails with the request's fate unknown. */
static precedo_status try_once(struct server *server, struct call *call, char *error) {
    struct connection connection = {.endpoint = &server->endpoint};
    if (!borrow(server, &connection)) return connection_timed_out(&connection, error);
    connection_check(&connection);
    precedo_status status = connection_open(&connection, error);
    if (status == PRECEDO_OK) {
        status = connection_run(&connection, call->script, &call->request, &call->reply, error);
        call->repeated |= status == PRECEDO_UNREACHABLE || status == PRECEDO_NO_RESOURCES;
    }
    give_back(server, &connection);
    return status;
}

static precedo_status keep_trying(struct server *server, struct call *call, char *error) {
    instant deadline = deadline_after(call->persist_for ? server->endpoint.timeout : 0);
    for (struct backoff backoff = {0};;) {
        const instant last_repeat = deadline_after(call->persist_for);
        const precedo_status status = try_once(server, call, error);
        if (call->repeated) deadline = earlier(deadline, last_repeat);
        if (status == PRECEDO_OK) error_clear(error);
        if (status == PRECEDO_OK || (status != PRECEDO_UNREACHABLE && !call->repeated)) return status;
        if (clock_now() >= deadline) return PRECEDO_UNREACHABLE;
        wait_for_input(-1, earlier(backoff_next(&backoff), deadline));
    }
}

/* A SIGPIPE from hiredis's write would end the host, so it is held back and then swallowed. */
precedo_status server_call(struct server *server, struct call *call, char *error) {
    if (server_is_inherited(server)) return inherited(error);
    if (call->request.failed) return out_of_memory(error);
    sigset_t sigpipe;
    sigset_t before;
    sigemptyset(&sigpipe);
    sigaddset(&sigpipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &sigpipe, &before);

    const precedo_status status = keep_trying(server, call, error);

    if (!sigismember(&before, SIGPIPE)) {
        sigtimedwait(&sigpipe, NULL, &(struct timespec){0});
        pthread_sigmask(SIG_UNBLOCK, &sigpipe, NULL);
    }
    return status;
}

void call_clear(struct call *call) {
    packer_clear(&call->request);
    reply_free(call->reply);
    call->reply = (struct reply){0};
}

void server_report(const struct server *server, precedo_status status, const char *message) {
    if (server->on_connection) server->on_connection(server->context, status, message);
}
