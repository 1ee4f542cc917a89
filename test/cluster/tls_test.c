/* Built only where hiredis has TLS. The openssl program makes the certificates. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cluster/fixture.h"

static char port[8];
static char url[64];

/* Self-signed, for 127.0.0.1 alone, with its key in the same file. */
static void make_certificate(const char *file, const char *subject) {
    int status = 0;
    waitpid(spawn(WORDS("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", subject,
                        "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", file, "-out", file)),
            &status, 0);
    REQUIRE(status == 0);
}

static void set_up(void) {
    fixture_set_up();
    REQUIRE(chdir(server.folder) == 0);
    make_certificate("own.pem", "/CN=own");
    make_certificate("other.pem", "/CN=other");
    int number = 0;
    close(bind_loopback(&number));
    snprintf(port, sizeof port, "%d", number);
    snprintf(url, sizeof url, "rediss://127.0.0.1:%d", number);

    static const char *const settings[] = {
        "--tls-port", port, "--tls-cert-file", "own.pem", "--tls-key-file", "own.pem", "--tls-ca-cert-file",
        "own.pem",    NULL};
    redis_kill(&server);
    server.settings = settings;
    redis_restart(&server);
}

TestSuite(tls, .init = set_up, .fini = fixture_tear_down);

Test(tls, carries_jobs_and_reconnects) {
    cluster = CONNECT(.url = url, .ca_file = "own.pem", .certificate_file = "own.pem");
    NODE(cluster, 0);
    precedo_future *const future = SEND("fill", "3000000", 0);
    cr_expect_eq(output_of(future)->size, 3000000);
    precedo_future_release(future);
    redis_kill(&server);
    redis_restart(&server);
    cr_expect(ends_with(SEND("echo", "again", 0), PRECEDO_OK, "again"));
}

Test(tls, checks_the_authority_and_the_name) {
    precedo_cluster_options options = {.url = url, .certificate_file = "own.pem"};
    cr_expect_eq(try_connect(options), PRECEDO_DENIED);
    options.ca_file = "other.pem";
    cr_expect_eq(try_connect(options), PRECEDO_DENIED);
    options.ca_file = "missing.pem";
    cr_expect_eq(try_connect(options), PRECEDO_INVALID);

    options.ca_file = "own.pem";
    snprintf(url, sizeof url, "rediss://localhost:%s", port);
    cr_expect_eq(try_connect(options), PRECEDO_DENIED);
    cr_expect(strstr(error, "mismatch"), "%s", error);
}

Test(tls, never_falls_back_to_plain_text) {
    struct proxy plain;
    proxy_start(&plain, &server);
    snprintf(url, sizeof url, "rediss://127.0.0.1:%d", plain.port);
    cr_expect_eq(try_connect((precedo_cluster_options){.url = url, .timeout = PRECEDO_MS(200)}),
                 PRECEDO_UNREACHABLE);
    cr_expect(strstr(error, "TLS handshake"), "%s", error);
    proxy_stop(&plain);
}
