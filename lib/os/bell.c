#include "os/bell.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define NS_PER_SECOND 1000000000

int bell_open(void) {
    return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

void bell_close(int bell) {
    close(bell);
}

/* These fail only if the count is at its limit or at zero, and then the bell is as it should be. */

void bell_ring(int bell) {
    eventfd_write(bell, 1);
}

void bell_silence(int bell) {
    eventfd_t rings = 0;
    eventfd_read(bell, &rings);
}

/* The kernel lets a poll run late by a small share of its timeout, so a long one stops short of the mark. */
void bell_wait(int bell, instant deadline) {
    int64_t left = deadline - clock_now();
    if (left <= 0) return;
    left -= left / 128;
    const struct timespec timeout = {.tv_sec = left / NS_PER_SECOND, .tv_nsec = left % NS_PER_SECOND};
    ppoll(&(struct pollfd){.fd = bell, .events = POLLIN}, 1, deadline == NEVER ? NULL : &timeout, NULL);
}
