/* A remote job's future: a promise whose hooks ask the server. */
#ifndef PRECEDO_CLUSTER_REMOTE_H
#define PRECEDO_CLUSTER_REMOTE_H

#include "cluster/watchlist.h"

/* As watchlist_enter. */
struct remote *remote_enter(struct watchlist *watchlist, struct identity identity, int priority,
                            const char *label, uint64_t tag);

/* The same for a job that the server has told of, whose future is brought up to date. */
struct remote *remote_adopt(struct watchlist *watchlist, struct span id, const struct notice *notice);

#endif
