/* A submitter's futures that are not final yet, by stamp. Any thread may make these calls.
 * Those that end a future run its callbacks, with no lock held. */
#ifndef PRECEDO_CLUSTER_WATCHLIST_H
#define PRECEDO_CLUSTER_WATCHLIST_H

#include <ck_hs.h>
#include <pthread.h>

#include "base/ring.h"
#include "cluster/format.h"
#include "cluster/server.h"
#include "os/atomic.h"

/* The cluster has one reference to it, and so has each remote. */
struct watchlist {
    struct server *server; /* These three never change. */
    char name[NAME_SIZE + 1];
    int bell; /* Tells the listener of a doubt or a timer. */

    shared_u32 references; /* Each ACQ_REL decrement pairs with the last one. */

    pthread_mutex_t lock; /* Guards the rest, and what changes in each remote. */
    ck_hs_t by_stamp;     /* Of each remote's `identity.stamp`. */
    bool grown;           /* It has been large since it was last empty. */
    struct link *doubted; /* The stored remotes that the listener is to ask about. */
    size_t timed;         /* How many remotes are. */
    bool timers_changed;
    unsigned visitors; /* Threads other than the listener that may be running callbacks. */
    pthread_cond_t deserted;
};

/* What stands behind a remote job's future, and lasts as long as that does. */
struct remote {
    struct watchlist *watchlist; /* These three never change. */
    precedo_future *future;
    struct identity identity;

    precedo_promise *promise; /* NULL once it is off the list. */
    struct link link;         /* In `doubted`, if it is both that and stored. */
    int64_t version;          /* Of the latest notice. */
    unsigned unsettled;       /* Calls that have entered it and have yet to settle it. */
    bool stored;              /* The server has had the job, so not knowing it is a loss. */
    bool doubted;             /* News of it may have been missed. */
    bool timed;               /* As in a notice. */
    bool stopping;            /* It has been cancelled while running. */
    char id_text[];
};

/* NULL for lack of memory or of a descriptor. */
struct watchlist *watchlist_create(struct server *server);
/* Ends all its futures as cancelled, waits for callbacks on other threads, and gives the cluster's reference
 * up. */
void watchlist_close(struct watchlist *watchlist);

/* Finds the remote with this stamp, or makes one from `options`, whose hooks include watchlist_drop_remote.
 * Settle it afterwards. NULL for lack of memory. */
struct remote *watchlist_enter(struct watchlist *watchlist, struct identity identity,
                               precedo_promise_options options);
void watchlist_drop_remote(void *remote);

enum settlement {
    NOT_STORED,
    STORED,       /* Just now, with this submitter as its watcher. */
    STORED_UNSEEN /* The listener has to ask how it stands. */
};

/* Returns a reference to its future, or NULL if it was not stored. */
precedo_future *watchlist_settle(struct remote *remote, enum settlement settlement);

/* Brings a future up to date. False if the job is not on the list. */
bool watchlist_apply(struct watchlist *watchlist, const struct notice *notice);
/* The same for a known remote, whose future is final on return if the job has ended. */
void watchlist_apply_to(struct remote *remote, const struct notice *notice);
/* Fails a future whose job can no longer be followed. */
void watchlist_lose(struct remote *remote, int code, const char *why);

void watchlist_doubt(struct remote *remote);
void watchlist_doubt_all(struct watchlist *watchlist);
bool watchlist_has_doubts(struct watchlist *watchlist);
/* Takes a reference to each one's future. */
size_t watchlist_take_doubted(struct watchlist *watchlist, struct remote **remotes, size_t capacity);

/* When the queue's timers should next be run: never if no job depends on that, and now if a new one does. */
instant watchlist_plan_tick(struct watchlist *watchlist, instant planned);

/* The calling thread is the one that ends the list's futures; and whether it is. */
void watchlist_deliver_here(const struct watchlist *watchlist);
bool watchlist_is_delivered_here(const struct watchlist *watchlist);

#endif
