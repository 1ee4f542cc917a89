#include "cluster/fixture.h"

#include <stdio.h>

#define MOST_MADE 16

struct redis server;
precedo_cluster *cluster;
char error[PRECEDO_ERROR_SIZE];
const char *const node_program = NODE_PROGRAM;

static precedo_cluster *clusters[MOST_MADE];
static precedo_node *nodes[MOST_MADE];
static size_t made_count;

void fixture_set_up(void) {
    redis_create(&server, NULL);
    cluster = CONNECT(0);
}

void fixture_tear_down(void) {
    for (size_t i = 0; i < COUNT_OF(gates); i++) gate_open(&gates[i]);
    for (size_t i = 0; i < made_count; i++) end_node(nodes[i], PRECEDO_ABORT);
    for (size_t i = 0; i < made_count; i++) disconnect(clusters[i]);
    redis_destroy(&server);
}

static precedo_status connect_to(precedo_cluster_options options, precedo_cluster **out) {
    if (!options.url) options.url = server.socket;
    options.error = error;
    return precedo_cluster_connect(&options, out);
}

static void require_ok(precedo_status status, const char *what) {
    if (status != PRECEDO_OK)
        require_failed(__FILE__, __LINE__, "%s: %s: %s", what, precedo_status_string(status), error);
}

precedo_cluster *connect_with(precedo_cluster_options options) {
    REQUIRE(made_count < MOST_MADE);
    require_ok(connect_to(options, &clusters[made_count]), "connect");
    return clusters[made_count++];
}

precedo_status try_connect(precedo_cluster_options options) {
    precedo_cluster *made = NULL;
    const precedo_status status = connect_to(options, &made);
    REQUIRE((made != NULL) == (status == PRECEDO_OK));
    REQUIRE_OK(precedo_cluster_disconnect(made));
    return status;
}

precedo_node *node_with(precedo_cluster *on, precedo_node_options options) {
    REQUIRE(made_count < MOST_MADE);
    if (!options.handlers) options.handlers = test_handlers;
    options.error = error;
    require_ok(precedo_node_create(on, &options, &nodes[made_count]), "node");
    return nodes[made_count++];
}

void disconnect(precedo_cluster *made) {
    for (size_t i = 0; i < made_count; i++)
        if (clusters[i] == made) clusters[i] = NULL;
    REQUIRE_OK(precedo_cluster_disconnect(made));
}

void end_node(precedo_node *made, precedo_shutdown mode) {
    for (size_t i = 0; i < made_count; i++)
        if (nodes[i] == made) nodes[i] = NULL;
    precedo_node_shutdown(made, mode);
    REQUIRE_OK(precedo_node_destroy(made));
}

pid_t spawn_node(const char *url, const char *workers, const char *lease_ms) {
    return spawn(WORDS(node_program, url, workers, lease_ms));
}

precedo_cluster_job job_of(const char *handler, const char *text, precedo_cluster_job job) {
    job.handler = handler;
    job.input = text;
    if (job.size == 0) job.size = strlen(text);
    return job;
}

precedo_future *send_to(precedo_cluster *to, precedo_cluster_job job) {
    precedo_future *future = NULL;
    require_ok(precedo_cluster_submit(to, &job, &future, error), "submit");
    return future;
}

precedo_status try_send(precedo_cluster *to, precedo_cluster_job job) {
    precedo_future *future = NULL;
    const precedo_status status = precedo_cluster_submit(to, &job, &future, error);
    REQUIRE((future != NULL) == (status == PRECEDO_OK));
    precedo_future_release(future);
    return status;
}

precedo_future *find(precedo_cluster *in, const char *id) {
    precedo_future *future = NULL;
    require_ok(precedo_cluster_find(in, id, &future, error), "find");
    return future;
}

precedo_status status_of(precedo_future *future) {
    return precedo_future_get_for(future, PATIENCE, NULL);
}

const precedo_bytes *output_of(precedo_future *future) {
    void *result = NULL;
    precedo_future_get_for(future, PATIENCE, &result);
    return result;
}

bool ends_with(precedo_future *future, precedo_status status, const char *output) {
    const precedo_status actual = status_of(future);
    const precedo_bytes *const bytes = actual == PRECEDO_TIMEOUT ? NULL : output_of(future);
    const bool same_output = bytes && output ? strcmp(bytes->data, output) == 0 : !bytes && !output;
    if (actual != status || !same_output)
        fprintf(stderr, "job %s: %s, \"%s\", with output %.80s\n", precedo_cluster_id(future),
                precedo_status_string(actual), precedo_future_message(future),
                bytes ? (char *)bytes->data : "none");
    precedo_future_release(future);
    return actual == status && same_output;
}

size_t queued_jobs(void) {
    size_t count = 0;
    require_ok(precedo_cluster_count(cluster, &count, NULL, error), "count");
    return count;
}

size_t unfinished_jobs(void) {
    size_t count = 0;
    require_ok(precedo_cluster_count(cluster, NULL, &count, error), "count");
    return count;
}
