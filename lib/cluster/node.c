/* A node's life: its thread, which drives an agent and a crew, and how that starts and ends. */
#include <stdlib.h>

#include "base/sized.h"
#include "cluster/agent.h"
#include "cluster/cluster.h"
#include "cluster/contact.h"
#include "cluster/error.h"
#include "cluster/waiting.h"
#include "os/bell.h"
#include "os/thread.h"

#define DEFAULT_LEASE PRECEDO_SECONDS(30)
#define SHORTEST_LEASE PRECEDO_MS(100)
#define LONGEST_LEASE PRECEDO_SECONDS(365 * 86400)

struct precedo_node {
    struct server *server; /* These four never change. */
    int bell;              /* Tells it to leave. */
    int ended;             /* A bell that stays rung once the thread has nothing left to do. */
    thread_handle thread;

    shared_u32 abort; /* Any thread sets it, then rings. RELAXED: the bell orders it. */

    struct crew crew; /* The rest is the thread's. */
    struct agent agent;
    struct contact contact;
    instant give_up_at; /* On the last reports of a node that is leaving. */
};

static _Thread_local const precedo_node *node_of_this_thread;

static void act(precedo_node *node) {
    if (!contact_may_try(&node->contact)) return;
    char error[PRECEDO_ERROR_SIZE];
    const precedo_status status = agent_act(&node->agent, error);
    contact_note(&node->contact, status, error);
    if (status == PRECEDO_OK) node->give_up_at = NEVER;
}

static void await_event(precedo_node *node) {
    const instant due =
        earlier(contact_next_try(&node->contact, agent_next_act(&node->agent)), node->give_up_at);
    struct pollfd sources[] = {
        {.fd = node->bell, .events = POLLIN},
        {.fd = precedo_completions_fd(node->crew.ended), .events = POLLIN},
        {.fd = connection_descriptor(&node->agent.parking.connection), .events = POLLIN},
    };
    wait_for_any(sources, 3, due);
    if (sources[0].revents) {
        bell_silence(node->bell);
        agent_leave(&node->agent);
    }
    if (!sources[2].revents) return;
    char error[PRECEDO_ERROR_SIZE];
    const precedo_status status = agent_hear(&node->agent, error);
    if (status != PRECEDO_OK) contact_note(&node->contact, status, error);
}

static bool is_over(precedo_node *node) {
    if (!node->agent.leaving || node->crew.running) {
        node->give_up_at = NEVER;
        return false;
    }
    if (node->give_up_at == NEVER) node->give_up_at = deadline_after(server_endpoint(node->server)->timeout);
    return agent_is_done(&node->agent) || clock_now() >= node->give_up_at;
}

static void *serve(void *arg) {
    precedo_node *const node = arg;
    node_of_this_thread = node;
    thread_set_name("precedo", "-node");
    thread_wake_promptly();
    for (;;) {
        if (node->agent.leaving && u32_load(&node->abort, RELAXED)) crew_interrupt(&node->crew);
        crew_collect(&node->crew);
        act(node);
        if (is_over(node)) break;
        await_event(node);
    }
    agent_hang_up(&node->agent);
    bell_ring(node->ended);
    return NULL;
}

static void node_free(precedo_node *node) {
    if (node->bell >= 0) bell_close(node->bell);
    if (node->ended >= 0) bell_close(node->ended);
    server_release(node->server);
    free(node);
}

static precedo_status launch(precedo_node *node, const precedo_node_options *options) {
    if (node->bell < 0 || node->ended < 0 ||
        !agent_init(&node->agent, node->server, &node->crew, options->lease))
        return out_of_descriptors(options->error);
    const precedo_status status = crew_hire(&node->crew, options);
    if (status != PRECEDO_OK || thread_start(&node->thread, CLUSTER_STACK_SIZE, serve, node)) return status;
    crew_dismiss(&node->crew);
    return explain(options->error, PRECEDO_NO_RESOURCES, "cannot start a thread");
}

static precedo_status node_create(struct server *server, const precedo_node_options *options,
                                  precedo_node **out) {
    if (server_is_inherited(server)) return inherited(options->error);
    if (options->lease < SHORTEST_LEASE || options->lease > LONGEST_LEASE)
        return explain(options->error, PRECEDO_INVALID, "a lease takes from 100 ms to a year");
    precedo_node *const node = malloc(sizeof *node);
    if (!node) return out_of_memory(options->error);
    *node = (precedo_node){
        .server = server_retain(server),
        .bell = bell_open(),
        .ended = bell_open(),
        .contact.server = server,
        .give_up_at = NEVER,
    };
    const precedo_status status = launch(node, options);
    if (status == PRECEDO_OK)
        *out = node;
    else
        node_free(node);
    return status;
}

precedo_status precedo_node_create_sized(precedo_cluster *cluster, const precedo_node_options *given,
                                         size_t size, size_t executor_size, size_t processes_size,
                                         precedo_node **out) {
    precedo_node_options options;
    precedo_processes_options processes;
    precedo_executor_options executor;
    bool known = sized_copy(&options, sizeof options, given, size);
    known &= sized_copy(&processes, sizeof processes, options.processes, processes_size);
    known &= sized_copy(&executor, sizeof executor, options.executor ? options.executor : processes.executor,
                        executor_size);
    options.executor = &executor;
    if (options.processes) options.processes = &processes;
    if (!options.error) options.error = processes.error;
    if (!options.lease) options.lease = DEFAULT_LEASE;

    error_clear(options.error);
    if (out) *out = NULL;
    if (!cluster || !out) return explain(options.error, PRECEDO_INVALID, "cluster or out is NULL");
    return known ? node_create(cluster->server, &options, out) : unknown_field(options.error);
}

precedo_executor *precedo_node_executor(precedo_node *node) {
    return node ? node->crew.executor : NULL;
}

void precedo_node_shutdown(precedo_node *node, precedo_shutdown mode) {
    if (!node || server_is_inherited(node->server)) return;
    if (mode == PRECEDO_ABORT) u32_store(&node->abort, true, RELAXED);
    bell_ring(node->bell); /* Only this lets the node end, after which a waiter may free it. */
}

static precedo_status may_wait_for(const precedo_node *node) {
    if (server_is_inherited(node->server)) return PRECEDO_FORKED;
    return node_of_this_thread == node || crew_has_caller(&node->crew) ? PRECEDO_DEADLOCK : PRECEDO_OK;
}

precedo_status precedo_node_wait(precedo_node *node, precedo_duration timeout) {
    const precedo_status status = node ? may_wait_for(node) : PRECEDO_INVALID;
    if (status != PRECEDO_OK) return status;
    return wait_for_input(node->ended, deadline_after(timeout)) ? PRECEDO_OK : PRECEDO_TIMEOUT;
}

precedo_status precedo_node_destroy(precedo_node *node) {
    if (!node) return PRECEDO_OK;
    const precedo_status status = may_wait_for(node);
    if (status != PRECEDO_OK) return status;
    precedo_node_shutdown(node, PRECEDO_DRAIN);
    thread_join(node->thread);
    crew_dismiss(&node->crew);
    node_free(node);
    return PRECEDO_OK;
}
