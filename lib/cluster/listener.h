/* The thread that brings a submitter's futures up to date.
 *
 * The scripts publish each change to the job's watchers. What is published while nobody listens is lost, so
 * after each new subscription the listener asks how all its jobs stand. */
#ifndef PRECEDO_CLUSTER_LISTENER_H
#define PRECEDO_CLUSTER_LISTENER_H

#include "cluster/contact.h"
#include "cluster/watchlist.h"
#include "os/thread.h"

struct listener {
    struct watchlist *watchlist; /* Never changes. */
    shared_u32 stopping;         /* RELAXED: the watchlist's bell orders it. */

    pthread_mutex_t lock; /* Guards these two until the thread has started. */
    bool started;
    thread_handle thread;

    struct connection subscription; /* The rest is the thread's. */
    struct contact contact;
    instant tick_at;
};

void listener_init(struct listener *listener, struct watchlist *watchlist);
/* Starts the thread unless it is running. Any thread may call it. */
precedo_status listener_start(struct listener *listener, char *error);
void listener_stop(struct listener *listener);

#endif
