/* A node that tests can kill, and the child of a node that works in processes.
 * usage: test_cluster_node URL WORKERS LEASE_MS */
#include <stdlib.h>

#include "cluster/handlers.h"
#include "support/require.h"

int main(int argc, char **argv) {
    precedo_child_main(test_handlers);
    REQUIRE(argc == 4);
    precedo_cluster *cluster = NULL;
    AWAIT(precedo_cluster_connect(&(precedo_cluster_options){.url = argv[1]}, &cluster) == PRECEDO_OK);

    const precedo_node_options options = {
        .handlers = test_handlers,
        .executor = &(precedo_executor_options){.workers = (unsigned)strtoul(argv[2], NULL, 10)},
        .lease = PRECEDO_MS(strtol(argv[3], NULL, 10)),
    };
    precedo_node *node = NULL;
    REQUIRE_OK(precedo_node_create(cluster, &options, &node));
    return (int)precedo_node_wait(node, PRECEDO_FOREVER);
}
