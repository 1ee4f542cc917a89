/* Where jobs run. Each kind of backend hands out ordinary futures, so the rest of the server is the same. */
#ifndef SIMSERVER_BACKEND_H
#define SIMSERVER_BACKEND_H

#include <precedo/precedo.h>

#include "config.h"
#include "simulation.h"

/* One job, as a client asked for it. */
typedef struct order {
    uint64_t id; /* Also its tag. */
    const char *label;
    int priority;
    precedo_duration start_within;
    precedo_duration run_limit;
    simulation simulation;
} order;

/* The runs of the latest weather update, by where they stand. */
typedef struct update_counts {
    size_t unfinished;
    size_t succeeded;
    size_t failed;
    size_t cancelled;
} update_counts;

typedef struct backend backend;

/* Any thread may call these. An `error` has PRECEDO_ERROR_SIZE bytes, and may be left empty. */
typedef struct backend_methods {
    /* NULL on a node, as are the next four. */
    precedo_status (*submit)(backend *, const order *, precedo_future **out, char *error);
    /* Looks for a job that this process does not remember. */
    precedo_status (*find)(backend *, uint64_t id, precedo_future **out, char *error);

    /* Only one of these three runs at a time. An update is `runs` copies of an order, one for each field. */
    precedo_status (*cancel_update)(backend *, size_t *cancelled);
    precedo_status (*start_update)(backend *, const order *, size_t runs, char *error);
    update_counts (*count_update)(backend *);

    /* As precedo_executor_failures(), with room for PRECEDO_FAILURES_KEPT. */
    size_t (*failures)(backend *, precedo_failure *, uint64_t *omitted);
    /* Optional: what the executors' metrics do not cover. */
    void (*write_metrics)(backend *, FILE *);

    /* These two never wait. */
    void (*shut_down)(backend *, precedo_shutdown);
    bool (*is_idle)(backend *);
    void (*destroy)(backend *);
} backend_methods;

struct backend {
    const backend_methods *methods;
    precedo_executor *executor; /* What runs the jobs, or NULL if other machines do. */
    bool is_remote;             /* Submitting, finding and steering a job wait for the network. */
};

/* Each exits with a message if it cannot start. */
backend *local_backend(const config *settings);
backend *front_end_backend(const config *settings);
backend *node_backend(const config *settings);

#endif
