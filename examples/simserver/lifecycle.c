#include "lifecycle.h"

#include <err.h>
#include <signal.h>

static void begin_drain(lifecycle *self) {
    server *owner = self->server;
    warnx("draining for up to %u s", owner->settings->grace_seconds);
    owner->phase = DRAINING;
    owner->backend->methods->shut_down(owner->backend, PRECEDO_DRAIN);
    event_add(self->grace, &(struct timeval){.tv_sec = owner->settings->grace_seconds});
    event_add(self->tick, &(struct timeval){.tv_usec = 10000});
}

static void begin_abort(server *owner) {
    warnx("aborting");
    owner->phase = ABORTING;
    owner->backend->methods->shut_down(owner->backend, PRECEDO_ABORT);
    store_wake_all(&owner->jobs);
}

static void escalate(evutil_socket_t fd, short events, void *arg) {
    (void)fd;
    (void)events;
    lifecycle *self = arg;
    if (self->server->phase == SERVING)
        begin_drain(self);
    else if (self->server->phase == DRAINING)
        begin_abort(self->server);
}

/* Two quiet ticks in a row have a turn of the loop between them, in which the last answers are written. */
static void exit_if_quiet(evutil_socket_t fd, short events, void *arg) {
    (void)fd;
    (void)events;
    lifecycle *self = arg;
    const server *owner = self->server;
    const bool is_quiet = owner->unanswered == 0 &&
                          (owner->phase == ABORTING || owner->backend->methods->is_idle(owner->backend));
    if (is_quiet && self->was_quiet) event_base_loopbreak(owner->loop);
    self->was_quiet = is_quiet;
}

bool lifecycle_start(lifecycle *self, server *owner) {
    *self = (lifecycle){
        .server = owner,
        .terminate = evsignal_new(owner->loop, SIGTERM, escalate, self),
        .interrupt = evsignal_new(owner->loop, SIGINT, escalate, self),
        .grace = evtimer_new(owner->loop, escalate, self),
        .tick = event_new(owner->loop, -1, EV_PERSIST, exit_if_quiet, self),
    };
    return self->terminate && self->interrupt && self->grace && self->tick &&
           event_add(self->terminate, NULL) == 0 && event_add(self->interrupt, NULL) == 0;
}

void lifecycle_stop(lifecycle *self) {
    event_free(self->terminate);
    event_free(self->interrupt);
    event_free(self->grace);
    event_free(self->tick);
}
