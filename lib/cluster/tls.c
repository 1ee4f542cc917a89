/* hiredis's own TLS context checks the certificate's chain but not its name, so this one is made here. */
#include "cluster/tls.h"

#include <hiredis/hiredis.h>
#include <hiredis/hiredis_ssl.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <stdlib.h>

#include "cluster/error.h"

struct tls {
    SSL_CTX *context;
};

static precedo_status load_files(SSL_CTX *context, const precedo_cluster_options *options, char *error) {
    const char *const authorities = options->ca_file;
    if (!(authorities ? SSL_CTX_load_verify_locations(context, authorities, NULL)
                      : SSL_CTX_set_default_verify_paths(context)))
        return explain(error, PRECEDO_INVALID, "cannot read certificates from %s",
                       authorities ? authorities : "the system's store");

    const char *const certificate = options->certificate_file;
    const char *const key = options->key_file ? options->key_file : certificate;
    if (!key) return PRECEDO_OK;
    if (!certificate) return explain(error, PRECEDO_INVALID, "key_file needs a certificate_file");
    if (!SSL_CTX_use_certificate_chain_file(context, certificate))
        return explain(error, PRECEDO_INVALID, "cannot read a certificate from %s", certificate);
    if (!SSL_CTX_use_PrivateKey_file(context, key, SSL_FILETYPE_PEM))
        return explain(error, PRECEDO_INVALID, "cannot read that certificate's unencrypted key from %s", key);
    return PRECEDO_OK;
}

precedo_status tls_create(const precedo_cluster_options *options, struct tls **out, char *error) {
    static char no_passphrase[] = ""; /* Without one, OpenSSL would ask on the terminal. */
    struct tls *const tls = *out = calloc(1, sizeof *tls);
    if (!tls || !(tls->context = SSL_CTX_new(TLS_client_method()))) return out_of_memory(error);
    SSL_CTX_set_min_proto_version(tls->context, TLS1_2_VERSION);
    SSL_CTX_set_verify(tls->context, SSL_VERIFY_PEER, NULL);
    SSL_CTX_set_default_passwd_cb_userdata(tls->context, no_passphrase);
    return load_files(tls->context, options, error);
}

void tls_destroy(struct tls *tls) {
    if (tls) SSL_CTX_free(tls->context);
    free(tls);
}

static bool expect_host(SSL *session, const char *host) {
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host)) return true;
    return SSL_set1_host(session, host) && SSL_set_tlsext_host_name(session, host);
}

precedo_status tls_start(struct tls *tls, struct redisContext *redis, const char *host, char *error) {
    SSL *const session = SSL_new(tls->context);
    if (!session || !expect_host(session, host)) {
        SSL_free(session);
        return out_of_memory(error);
    }
    if (redisInitiateSSL(redis, session) == REDIS_OK) return PRECEDO_OK; /* hiredis owns it now. */

    const long verdict = SSL_get_verify_result(session);
    SSL_free(session);
    if (verdict == X509_V_OK)
        return explain(error, PRECEDO_UNREACHABLE, "%s did not complete a TLS handshake: %s", host,
                       redis->errstr);
    return explain(error, PRECEDO_DENIED, "the certificate of %s is not trusted: %s", host,
                   X509_verify_cert_error_string(verdict));
}
