/* The one way by which other threads reach the event loop: a completion queue that the loop watches. */
#ifndef SIMSERVER_DELIVERY_H
#define SIMSERVER_DELIVERY_H

#include <event2/event.h>
#include <precedo/precedo.h>

/* The context of every future in the queue. Put it first in a struct of your own. */
typedef struct recipient {
    /* Runs on the loop. The future is lent for the call. */
    void (*receive)(struct recipient *self, precedo_future *future);
} recipient;

typedef struct delivery {
    precedo_completions *queue;
    struct event *readable;
} delivery;

bool delivery_start(delivery *self, struct event_base *loop);
void delivery_stop(delivery *self);

#endif
