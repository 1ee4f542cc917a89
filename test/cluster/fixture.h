/* A server and a cluster for each test, and shorthands that abort if the library refuses. */
#ifndef PRECEDO_TEST_CLUSTER_FIXTURE_H
#define PRECEDO_TEST_CLUSTER_FIXTURE_H

#include <string.h>

#include "cluster/handlers.h"
#include "cluster/proxy.h"
#include "support/support.h"

#define KEY(suffix) ("precedo:{default}" suffix)

extern struct redis server;
extern precedo_cluster *cluster; /* A test may replace it, or leave it NULL. */
extern char error[PRECEDO_ERROR_SIZE];
extern const char *const node_program;

void fixture_set_up(void);
/* Also aborts and destroys the nodes, and disconnects the clusters, that the shorthands made. */
void fixture_tear_down(void);

/* The URL defaults to the server's socket, and the handlers to test_handlers. */
#define CONNECT(...) connect_with((precedo_cluster_options){__VA_ARGS__})
#define NODE(on, ...) node_with(on, (precedo_node_options){__VA_ARGS__})
#define WORKERS(...) .executor = (&(precedo_executor_options){.workers = __VA_ARGS__})
precedo_cluster *connect_with(precedo_cluster_options options);
precedo_node *node_with(precedo_cluster *on, precedo_node_options options);
/* These two end what the shorthands made, ahead of the tear-down. */
void disconnect(precedo_cluster *made);
void end_node(precedo_node *made, precedo_shutdown mode);
/* What connect gives, with its message in `error`. */
precedo_status try_connect(precedo_cluster_options options);

pid_t spawn_node(const char *url, const char *workers, const char *lease_ms);

#define JOB(name, text, ...) job_of(name, text, (precedo_cluster_job){__VA_ARGS__})
#define SEND(...) send_to(cluster, JOB(__VA_ARGS__))
precedo_cluster_job job_of(const char *handler, const char *text, precedo_cluster_job job);
precedo_future *send_to(precedo_cluster *to, precedo_cluster_job job);
/* What submit gives, with its message in `error`. */
precedo_status try_send(precedo_cluster *to, precedo_cluster_job job);
precedo_future *find(precedo_cluster *in, const char *id);

/* These wait, for no longer than PATIENCE. */
precedo_status status_of(precedo_future *future);
const precedo_bytes *output_of(precedo_future *future);
/* Also releases the future. */
bool ends_with(precedo_future *future, precedo_status status, const char *output);

size_t queued_jobs(void);
size_t unfinished_jobs(void);

#endif
