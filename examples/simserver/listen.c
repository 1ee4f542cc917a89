#include "listen.h"

#include <err.h>
#include <event2/listener.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdlib.h>

#include "body.h"
#include "routes.h"

enum {
    MAX_HEADERS = 16 * 1024,
    /* Up to here a body is read, and refused in JSON if it is over MAX_BODY. Beyond, libevent refuses it. */
    MAX_BUFFERED_BODY = 16 * MAX_BODY,
    IDLE_SECONDS = 60,
};

static void resume_accepting(evutil_socket_t fd, short events, void *listener) {
    (void)fd;
    (void)events;
    evconnlistener_enable(listener);
}

/* Out of descriptors, the socket stays readable, and the loop would spin on it. */
static void pause_accepting(struct evconnlistener *listener, void *http) {
    (void)http;
    warn("cannot accept a connection");
    if (event_base_once(evconnlistener_get_base(listener), -1, EV_TIMEOUT, resume_accepting, listener,
                        &(struct timeval){.tv_usec = 250000}) == 0)
        evconnlistener_disable(listener);
}

static struct evconnlistener *bind_listener(const server *owner) {
    const config *settings = owner->settings;
    char port[NI_MAXSERV];
    snprintf(port, sizeof port, "%u", settings->port);
    struct addrinfo *address;
    const int error =
        getaddrinfo(settings->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &address);
    if (error) errx(EXIT_FAILURE, "cannot listen on %s: %s", settings->host, gai_strerror(error));

    struct evconnlistener *listener = evconnlistener_new_bind(
        owner->loop, NULL, NULL, LEV_OPT_REUSEABLE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_CLOSE_ON_FREE, SOMAXCONN,
        address->ai_addr, (int)address->ai_addrlen);
    if (!listener) err(EXIT_FAILURE, "cannot listen on %s port %s", settings->host, port);
    freeaddrinfo(address);

    /* Connections inherit this, so the tail of a long answer never waits for an acknowledgement. */
    setsockopt(evconnlistener_get_fd(listener), IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    evconnlistener_set_error_cb(listener, pause_accepting);
    return listener;
}

static void announce(evutil_socket_t fd) {
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char host[NI_MAXHOST];
    char port[NI_MAXSERV];
    if (getsockname(fd, (struct sockaddr *)&address, &size) != 0 ||
        getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        errx(EXIT_FAILURE, "cannot read the address that was bound");
    printf(address.ss_family == AF_INET6 ? "listening on http://[%s]:%s\n" : "listening on http://%s:%s\n",
           host, port);
}

struct evhttp *listen_for_requests(server *owner) {
    struct evconnlistener *listener = bind_listener(owner);
    struct evhttp *http = evhttp_new(owner->loop);
    if (!http || !evhttp_bind_listener(http, listener)) errx(EXIT_FAILURE, "out of memory");

    evhttp_set_gencb(http, routes_dispatch, owner);
    evhttp_set_allowed_methods(http, UINT16_MAX); /* The routes give the better error. */
    evhttp_set_max_headers_size(http, MAX_HEADERS);
    evhttp_set_max_body_size(http, MAX_BUFFERED_BODY);
    evhttp_set_flags(http, EVHTTP_SERVER_LINGERING_CLOSE); /* So that a client gets to read its 413. */
    evhttp_set_timeout(http, IDLE_SECONDS);
    announce(evconnlistener_get_fd(listener));
    return http;
}
