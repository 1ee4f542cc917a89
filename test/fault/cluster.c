/* A program of its own, for the server that REDIS_URL names. What hiredis allocates does not fail here. */
#include <precedo/cluster.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "scenario.h"

static precedo_cluster *join_new_queue(void) {
    char queue[32];
    snprintf(queue, sizeof queue, "%d", getpid());
    precedo_cluster *cluster;
    PERSIST(precedo_cluster_connect(&(precedo_cluster_options){.url = getenv("REDIS_URL"), .queue = queue},
                                    &cluster));
    return cluster;
}

static precedo_status try_submit(precedo_cluster *cluster, const char *id, precedo_future **out) {
    const precedo_cluster_job job = {.handler = "echo", .input = "hello", .size = 5, .id = id};
    const precedo_status status = precedo_cluster_submit(cluster, &job, out, NULL);
    REQUIRE((status == PRECEDO_OK) == (*out != NULL));
    return status;
}

static void submit_find_and_steer(void) {
    precedo_cluster *const cluster = join_new_queue();
    precedo_future *future;
    precedo_future *found;
    size_t count;
    PERSIST(try_submit(cluster, "one", &future));
    PERSIST(precedo_cluster_find(cluster, "one", &found, NULL));
    PERSIST(precedo_future_set_priority(found, 3));
    PERSIST(precedo_future_position(found, &count));
    PERSIST(precedo_cluster_count(cluster, &count, NULL, NULL));
    REQUIRE(count == 1);
    PERSIST(precedo_future_cancel(found, false) ? PRECEDO_OK : PRECEDO_NO_RESOURCES);
    expect(future, PRECEDO_CANCELLED);
    expect(found, PRECEDO_CANCELLED);
    REQUIRE_OK(precedo_cluster_disconnect(cluster));
}

/* A node tells nobody that it is short of memory, and tries again later. So the outage ends by itself. */
static void await_through_outage(precedo_future *future) {
    AWAIT((faults_end(), precedo_future_is_done(future)));
    expect_echo(future, "hello");
}

static void serve_a_job_and_repeat_it(void) {
    precedo_cluster *const cluster = join_new_queue();
    const precedo_node_options options = {.handlers = fault_handlers,
                                          .executor = &(precedo_executor_options){.workers = 1},
                                          .lease = PRECEDO_MS(100)};
    precedo_node *node;
    PERSIST(precedo_node_create(cluster, &options, &node));
    for (int i = 0; i < 2; i++) {
        precedo_future *future;
        PERSIST(try_submit(cluster, "one", &future));
        await_through_outage(future);
    }
    faults_stop();
    REQUIRE_OK(precedo_node_destroy(node));
    REQUIRE_OK(precedo_cluster_disconnect(cluster));
}

static const struct scenario cluster_scenarios[] = {
    {"submit, find and steer a remote job", submit_find_and_steer, ANY_RESOURCE},
    {"serve a remote job, and repeat it", serve_a_job_and_repeat_it, ANY_RESOURCE},
    {0},
};

const struct scenario *const scenario_lists[] = {cluster_scenarios, NULL};
