/* Sleeping until a descriptor is readable or a moment has come, whatever signals arrive. */
#ifndef PRECEDO_CLUSTER_WAITING_H
#define PRECEDO_CLUSTER_WAITING_H

#include <poll.h>
#include <stdbool.h>

#include "os/clock.h"

#define CLUSTER_STACK_SIZE ((size_t)8 << 20) /* Users' callbacks run on these threads. */

static inline instant earlier(instant left, instant right) {
    return left < right ? left : right;
}

/* False if the deadline came first. Negative descriptors are passed over. */
bool wait_for_any(struct pollfd *descriptors, nfds_t count, instant deadline);
bool wait_for_input(int descriptor, instant deadline);

/* The waits between attempts to reach the server. Zero is a fresh one. */
struct backoff {
    int64_t pause;
};

/* When to try next: at once the first time, then after pauses that double up to half a second. */
instant backoff_next(struct backoff *backoff);

#endif
