/* Running until told to stop. SIGTERM or SIGINT starts a drain; the end of the grace period, or a second
 * signal, turns it into an abort. */
#ifndef SIMSERVER_LIFECYCLE_H
#define SIMSERVER_LIFECYCLE_H

#include "server.h"

typedef struct lifecycle {
    server *server;
    struct event *terminate;
    struct event *interrupt;
    struct event *grace;
    struct event *tick;
    bool was_quiet;
} lifecycle;

/* Has the server's loop return once a signal has come and every request is answered. */
bool lifecycle_start(lifecycle *self, server *owner);
void lifecycle_stop(lifecycle *self);

#endif
