/* The listening socket, and the limits on connections. */
#ifndef SIMSERVER_LISTEN_H
#define SIMSERVER_LISTEN_H

#include <event2/http.h>

#include "server.h"

/* Prints where it listens, or exits with a message. */
struct evhttp *listen_for_requests(server *owner);

#endif
