/* TLS for rediss://. The build picks tls.c if hiredis has it, and otherwise tls_absent.c. */
#ifndef PRECEDO_CLUSTER_TLS_H
#define PRECEDO_CLUSTER_TLS_H

#include <precedo/cluster.h>

struct redisContext;
struct tls;

precedo_status tls_create(const precedo_cluster_options *options, struct tls **out, char *error);
void tls_destroy(struct tls *tls);

/* Shakes hands, and checks that the certificate is trusted and names `host`. */
precedo_status tls_start(struct tls *tls, struct redisContext *redis, const char *host, char *error);

#endif
