/* What a precedo_cluster is made of. */
#ifndef PRECEDO_CLUSTER_CLUSTER_H
#define PRECEDO_CLUSTER_CLUSTER_H

#include "cluster/listener.h"

struct precedo_cluster {
    struct server *server; /* These three never change. */
    struct watchlist *watchlist;
    precedo_duration keep_results;

    struct listener listener;
    shared_u64 next_stamp; /* From a random start. RELAXED: it only has to give each number once. */
};

/* The checks that open every call on a cluster. */
precedo_status cluster_admit(const precedo_cluster *cluster, char *error);

#endif
