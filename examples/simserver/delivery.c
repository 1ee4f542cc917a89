#include "delivery.h"

enum {
    BATCH = 128
};

/* One batch a turn, so that a flood of endings cannot keep the loop from its clients. */
static void deliver(evutil_socket_t fd, short events, void *queue) {
    (void)fd;
    (void)events;
    precedo_completion batch[BATCH];
    const size_t count = precedo_completions_take(queue, batch, BATCH);
    for (size_t i = 0; i < count; i++) {
        recipient *to = batch[i].context;
        to->receive(to, batch[i].future);
        precedo_future_release(batch[i].future);
    }
}

bool delivery_start(delivery *self, struct event_base *loop) {
    if (precedo_completions_create(&self->queue) != PRECEDO_OK) return false;
    self->readable =
        event_new(loop, precedo_completions_fd(self->queue), EV_READ | EV_PERSIST, deliver, self->queue);
    return self->readable && event_add(self->readable, NULL) == 0;
}

void delivery_stop(delivery *self) {
    event_free(self->readable);
    precedo_completions_destroy(self->queue);
}
