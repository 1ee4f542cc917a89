/* A node: runs the soil-water model for whoever asks, until it is told to stop.
 * usage: REDIS_URL=redis://host cluster_node NAME */
#include <precedo/cluster.h>

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "simulation.h"

static bool carry_on(void *context, double progress) {
    (void)context;
    precedo_set_progress(progress);
    return !precedo_stop_requested();
}

static int simulate(void *node_name, const void *input, size_t size, precedo_bytes **output) {
    const struct question *question = input;
    if (size != sizeof *question) return precedo_fail(EINVAL, "%zu bytes are not a question", size);

    struct answer answer = {.run = soil_run_start(question->field, question->weather_seed)};
    snprintf(answer.node, sizeof answer.node, "%s", (const char *)node_name);
    if (!soil_run_for_years(&answer.run, question->years, carry_on, NULL)) return ECANCELED;
    *output = precedo_bytes_create(&answer, sizeof answer);
    return *output ? 0 : ENOMEM;
}

static void log_connection(void *node_name, precedo_status status, const char *message) {
    (void)status;
    fprintf(stderr, "%s: %s\n", (const char *)node_name, message);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: REDIS_URL=redis://host %s NAME\n", argv[0]);
        return EXIT_FAILURE;
    }
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGINT);
    sigaddset(&stop, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop, NULL);

    char error[PRECEDO_ERROR_SIZE];
    const precedo_cluster_options queue = {
        .url = getenv("REDIS_URL"),
        .queue = QUEUE,
        .on_connection = log_connection,
        .context = argv[1],
        .error = error,
    };
    const precedo_node_options work = {
        .handlers = (const precedo_handler[]){{"simulate", simulate, argv[1]}, {0}},
        .executor = &(precedo_executor_options){.workers = 1, .urgent_workers = 1},
        .error = error,
    };
    precedo_cluster *cluster = NULL;
    precedo_node *node = NULL;
    const bool started = precedo_cluster_connect(&queue, &cluster) == PRECEDO_OK &&
                         precedo_node_create(cluster, &work, &node) == PRECEDO_OK;
    if (started)
        sigwait(&stop, &(int){0});
    else
        fprintf(stderr, "%s: %s\n", argv[1], error);

    precedo_node_destroy(node);
    precedo_cluster_disconnect(cluster);
    return started ? EXIT_SUCCESS : EXIT_FAILURE;
}
