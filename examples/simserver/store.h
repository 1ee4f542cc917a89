/* The jobs that clients can ask about, by id: all that are unfinished, and the latest to finish. Only the
 * loop touches it. */
#ifndef SIMSERVER_STORE_H
#define SIMSERVER_STORE_H

#include <precedo/precedo.h>
#include <sys/queue.h>

/* Someone who waits for a job. Put it first in a struct of your own. */
typedef struct watcher {
    /* Must call store_unwatch(). */
    void (*wake)(struct watcher *self);
    LIST_ENTRY(watcher) link;
} watcher;

typedef struct store {
    precedo_completions *completions;
    size_t keep;
    void *by_id;                        /* A tsearch() tree. */
    STAILQ_HEAD(, stored_job) finished; /* Oldest first. */
    size_t finished_count;
} store;

void store_init(store *self, precedo_completions *completions, size_t keep);
void store_destroy(store *self);

/* Retains the future under a new id. False if memory ran out. */
bool store_add(store *self, uint64_t id, precedo_future *future);

/* A reference for the caller to release, or NULL. */
precedo_future *store_get(const store *self, uint64_t id);

/* Has the watcher woken when the job ends. Its future must be in the store, and not final. */
void store_watch(store *self, uint64_t id, watcher *waiting);
void store_unwatch(watcher *waiting);

/* Wakes every watcher, whether or not its job has ended. They must not add to the store meanwhile. */
void store_wake_all(store *self);

#endif
