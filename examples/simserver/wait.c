#include "wait.h"

#include <event2/bufferevent.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>

typedef struct job_wait {
    watcher job;
    exchange *held;
    exchange_step *next;
    struct evhttp_connection *connection;
    struct event *timer;
    struct event *socket;
} job_wait;

static void finish(job_wait *self) {
    exchange *held = self->held;
    exchange_step *next = self->next;
    store_unwatch(&self->job);
    evhttp_connection_set_closecb(self->connection, NULL, NULL);
    if (self->timer) event_free(self->timer);
    if (self->socket) event_free(self->socket);
    free(self);
    next(held);
}

static void on_wake(watcher *job) {
    finish((job_wait *)job);
}

static void on_timer(evutil_socket_t fd, short events, void *self) {
    (void)fd;
    (void)events;
    finish(self);
}

/* libevent has let go of the request by now, so it can still be answered, into the void. */
static void on_close(struct evhttp_connection *connection, void *self) {
    (void)connection;
    finish(self);
}

/* Nothing reads from a client that is owed an answer, so libevent would miss a hang-up. */
static void on_socket(evutil_socket_t fd, short events, void *arg) {
    job_wait *self = arg;
    if (poll(&(struct pollfd){.fd = fd, .events = POLLRDHUP}, 1, 0) > 0) {
        finish(self);
    } else if (events & EV_READ) {
        /* The client has sent its next request early. The socket now stays readable, so look by the clock. */
        event_assign(self->socket, self->held->server->loop, fd, EV_PERSIST, on_socket, self);
        event_add(self->socket, &(struct timeval){.tv_usec = 100000});
    }
}

static bool arm(job_wait *self, double limit_ms) {
    struct event_base *loop = self->held->server->loop;
    const evutil_socket_t fd = bufferevent_getfd(evhttp_connection_get_bufferevent(self->connection));
    evhttp_connection_set_closecb(self->connection, on_close, self);
    self->socket = event_new(loop, fd, EV_READ, on_socket, self);
    if (!self->socket || event_add(self->socket, NULL) != 0) return false;
    if (isinf(limit_ms)) return true;

    const int64_t us = (int64_t)ceil(limit_ms * 1000);
    self->timer = evtimer_new(loop, on_timer, self);
    return self->timer &&
           evtimer_add(self->timer, (&(struct timeval){.tv_sec = us / 1000000, .tv_usec = us % 1000000})) ==
               0;
}

void wait_for_job(exchange *held, double limit_ms, exchange_step *next) {
    struct evhttp_connection *connection = evhttp_request_get_connection(held->request);
    const bool worth_it = connection && limit_ms > 0 && held->server->phase != ABORTING &&
                          !precedo_future_is_done(held->future);
    job_wait *self = worth_it ? malloc(sizeof *self) : NULL;
    if (!self) {
        next(held);
        return;
    }
    *self = (job_wait){.job.wake = on_wake, .held = held, .next = next, .connection = connection};
    store_watch(&held->server->jobs, held->order.id, &self->job);
    if (!arm(self, limit_ms)) finish(self);
}
