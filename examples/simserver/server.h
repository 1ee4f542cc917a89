/* What all requests share. Only the loop changes it; the helpers use `backend` and `helpers`. */
#ifndef SIMSERVER_SERVER_H
#define SIMSERVER_SERVER_H

#include "backend.h"
#include "delivery.h"
#include "store.h"

typedef enum phase {
    SERVING,
    DRAINING, /* New jobs are refused. */
    ABORTING, /* So is every new request, and nobody waits for a job. */
} phase;

typedef struct server {
    const config *settings;
    struct event_base *loop;
    delivery delivery;
    backend *backend;
    precedo_executor *helpers; /* Threads for whatever would hold the loop up. */
    store jobs;
    uint64_t next_id;
    precedo_future *last_in_line; /* See exchange_offload_in_line(). */
    size_t unanswered;
    phase phase;
} server;

#endif
