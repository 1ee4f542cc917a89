#include "cluster/waiting.h"

#include <errno.h>
#include <precedo/base.h>

#define FIRST_PAUSE PRECEDO_MS(10)
#define LONGEST_PAUSE PRECEDO_MS(500)

/* The kernel lets a poll run late by a small share of its timeout, so a long one stops short
 * and goes again. */
bool wait_for_any(struct pollfd *descriptors, nfds_t count, instant deadline) {
    for (;;) {
        const int64_t until = deadline == NEVER || deadline == 0 ? 0 : deadline - clock_now();
        const int64_t left = until > 0 ? until - until / 128 : 0;
        const struct timespec timeout = {.tv_sec = left / 1000000000, .tv_nsec = left % 1000000000};
        const int ready = ppoll(descriptors, count, deadline == NEVER ? NULL : &timeout, NULL);
        if (ready > 0 || (ready == 0 ? left == 0 : errno != EINTR)) return ready > 0;
    }
}

bool wait_for_input(int descriptor, instant deadline) {
    return wait_for_any(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, deadline);
}

instant backoff_next(struct backoff *backoff) {
    const int64_t pause = backoff->pause;
    backoff->pause = pause == 0 ? FIRST_PAUSE : earlier(2 * pause, LONGEST_PAUSE);
    /* The clock's low digits spread out the clients that one restart cut off together. */
    const instant now = clock_now();
    return now + pause - now % (pause / 2 + 1);
}
