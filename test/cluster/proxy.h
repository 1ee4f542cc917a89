/* The network between clients and a real server: a loopback port whose connections can be made to fail. */
#ifndef PRECEDO_TEST_CLUSTER_PROXY_H
#define PRECEDO_TEST_CLUSTER_PROXY_H

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "cluster/redis.h"

#define PROXY_SOCKETS 256

struct proxy {
    int port;
    char url[40];
    atomic_bool down; /* Cuts every connection, for as long as it is set. */
    atomic_bool
        lose_script_reply; /* Cuts the next connection on which a script's reply comes, then clears. */

    const struct redis *redis; /* The rest is its own. */
    int listening;
    pthread_t thread;
    atomic_bool stopping;
    atomic_uint turns;
    struct pollfd sockets[PROXY_SOCKETS + 1]; /* Pairs of client and server, then `listening`. */
};

void proxy_start(struct proxy *proxy, const struct redis *redis);
void proxy_stop(struct proxy *proxy);
/* Sets `down`, and returns once every connection is cut. */
void proxy_go_down(struct proxy *proxy);

#endif
