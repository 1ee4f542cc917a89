/* The link to the queue, which front ends and nodes make alike. */
#ifndef SIMSERVER_CLUSTER_H
#define SIMSERVER_CLUSTER_H

#include <precedo/cluster.h>

#include "config.h"

/* Exits with a message if the queue cannot be reached. `timeout` is for each later call; 0 is the default. */
precedo_cluster *cluster_join(const config *settings, precedo_duration timeout);

#endif
