#include "cluster/proxy.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "support/require.h"

static void cut(struct proxy *proxy, size_t either) {
    for (size_t i = either & ~(size_t)1; i <= (either | 1); i++) {
        if (proxy->sockets[i].fd >= 0) close(proxy->sockets[i].fd);
        proxy->sockets[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    }
}

static void admit(struct proxy *proxy) {
    size_t client = 0;
    while (proxy->sockets[client].fd >= 0) client += 2;
    REQUIRE(client < PROXY_SOCKETS);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", proxy->redis->socket);

    const int near = proxy->sockets[client].fd = accept4(proxy->listening, NULL, NULL, SOCK_CLOEXEC);
    const int far = proxy->sockets[client + 1].fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (setsockopt(near, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) != 0 ||
        connect(far, (struct sockaddr *)&address, sizeof address) != 0)
        cut(proxy, client);
}

/* Only a script replies with a bulk string. */
static void forward(struct proxy *proxy, size_t from) {
    char bytes[65536];
    const ssize_t size = read(proxy->sockets[from].fd, bytes, sizeof bytes);
    const bool lost =
        size > 0 && from % 2 == 1 && bytes[0] == '$' && atomic_exchange(&proxy->lose_script_reply, false);
    if (size <= 0 || lost || send(proxy->sockets[from ^ 1].fd, bytes, (size_t)size, MSG_NOSIGNAL) != size)
        cut(proxy, from);
}

static void *relay(void *arg) {
    struct proxy *const proxy = arg;
    for (bool stopping = false; !stopping; proxy->turns++) {
        poll(proxy->sockets, PROXY_SOCKETS + 1, 5);
        stopping = proxy->stopping;
        if (proxy->sockets[PROXY_SOCKETS].revents) admit(proxy);
        for (size_t i = 0; i < PROXY_SOCKETS; i++)
            if (stopping || proxy->down)
                cut(proxy, i);
            else if (proxy->sockets[i].revents)
                forward(proxy, i);
    }
    return NULL;
}

void proxy_start(struct proxy *proxy, const struct redis *redis) {
    *proxy = (struct proxy){.redis = redis};
    proxy->listening = bind_loopback(&proxy->port);
    snprintf(proxy->url, sizeof proxy->url, "redis://127.0.0.1:%d", proxy->port);
    for (size_t i = 0; i <= PROXY_SOCKETS; i++)
        proxy->sockets[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    proxy->sockets[PROXY_SOCKETS].fd = proxy->listening;
    REQUIRE(listen(proxy->listening, 128) == 0);
    REQUIRE(pthread_create(&proxy->thread, NULL, relay, proxy) == 0);
}

void proxy_stop(struct proxy *proxy) {
    proxy->stopping = true;
    pthread_join(proxy->thread, NULL);
    close(proxy->listening);
}

void proxy_go_down(struct proxy *proxy) {
    proxy->down = true;
    const unsigned turns = proxy->turns;
    AWAIT(proxy->turns >= turns + 2);
}
