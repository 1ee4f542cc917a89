/* How a thread that has no caller to tell gets on with the server: it backs off,
 * and tells `on_connection`. */
#ifndef PRECEDO_CLUSTER_CONTACT_H
#define PRECEDO_CLUSTER_CONTACT_H

#include "cluster/server.h"
#include "cluster/waiting.h"

/* With only `server` set, all is well. */
struct contact {
    const struct server *server;
    precedo_status status; /* As last reported. */
    struct backoff backoff;
    instant resume_at;  /* After a failure; otherwise 0. */
    instant trusted_at; /* After the first success since one; otherwise 0. */
};

bool contact_may_try(const struct contact *contact);
/* When to wake, for a thread that has something to do at `due`. */
instant contact_next_try(const struct contact *contact, instant due);
void contact_note(struct contact *contact, precedo_status status, const char *error);

#endif
