#include <criterion/criterion.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cluster/fixture.h"

Test(tls, is_refused_before_anything_is_sent) {
    int port = 0;
    const int listening = bind_loopback(&port);
    cr_assert_eq(listen(listening, 1), 0);
    char url[64];
    snprintf(url, sizeof url, "rediss://:secret@127.0.0.1:%d", port);
    cr_expect_eq(try_connect((precedo_cluster_options){.url = url}), PRECEDO_UNSUPPORTED);
    cr_expect(strstr(error, "TLS"));
    cr_expect_eq(poll(&(struct pollfd){.fd = listening, .events = POLLIN}, 1, 0), 0);
    close(listening);
}
