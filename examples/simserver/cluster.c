#include "cluster.h"

#include <err.h>
#include <stdlib.h>

static void log_connection(void *context, precedo_status status, const char *message) {
    (void)context;
    warnx("%s", status == PRECEDO_OK ? "the queue is within reach again" : message);
}

precedo_cluster *cluster_join(const config *settings, precedo_duration timeout) {
    char error[PRECEDO_ERROR_SIZE];
    const precedo_cluster_options link = {
        .url = settings->redis,
        .queue = settings->queue,
        .timeout = timeout,
        .on_connection = log_connection,
        .error = error,
    };
    precedo_cluster *cluster;
    if (precedo_cluster_connect(&link, &cluster) != PRECEDO_OK)
        errx(EXIT_FAILURE, "cannot use the queue: %s", error);
    return cluster;
}
