/* Running the jobs that front ends have queued. A node takes none over HTTP, but can report on itself. */
#include <err.h>
#include <stdlib.h>

#include "backend.h"
#include "cluster.h"

typedef struct node {
    backend base;
    precedo_cluster *cluster;
    precedo_node *node;
} node;

static size_t failures(backend *base, precedo_failure *kept, uint64_t *omitted) {
    return precedo_executor_failures(base->executor, kept, PRECEDO_FAILURES_KEPT, omitted);
}

static void shut_down(backend *base, precedo_shutdown mode) {
    precedo_node_shutdown(((node *)base)->node, mode);
}

static bool is_idle(backend *base) {
    return precedo_node_wait(((node *)base)->node, 0) == PRECEDO_OK;
}

static void destroy(backend *base) {
    node *self = (node *)base;
    precedo_node_destroy(self->node);
    precedo_cluster_disconnect(self->cluster);
}

backend *node_backend(const config *settings) {
    static const backend_methods methods = {
        .failures = failures, .shut_down = shut_down, .is_idle = is_idle, .destroy = destroy};
    static node self = {.base.methods = &methods};
    self.cluster = cluster_join(settings, 0);

    char error[PRECEDO_ERROR_SIZE];
    const precedo_processes_options children = {0};
    const precedo_node_options workers = {
        .handlers = simulation_handlers,
        .executor = &settings->executor,
        .processes = settings->processes ? &children : NULL,
        .error = error,
    };
    if (precedo_node_create(self.cluster, &workers, &self.node) != PRECEDO_OK)
        errx(EXIT_FAILURE, "cannot start the node: %s", error);
    self.base.executor = precedo_node_executor(self.node);
    return &self.base;
}
