#include "cluster/tls.h"

#include "cluster/error.h"

static precedo_status refuse(char *error) {
    return explain(
        error, PRECEDO_UNSUPPORTED,
        "rediss:// needs TLS, which this build lacks: rebuild with hiredis_ssl and OpenSSL installed");
}

precedo_status tls_create(const precedo_cluster_options *options, struct tls **out, char *error) {
    (void)options;
    *out = NULL;
    return refuse(error);
}

void tls_destroy(struct tls *tls) {
    (void)tls;
}

precedo_status tls_start(struct tls *tls, struct redisContext *redis, const char *host, char *error) {
    (void)tls;
    (void)redis;
    (void)host;
    return refuse(error);
}
