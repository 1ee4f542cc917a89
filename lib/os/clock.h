/* The monotonic clock, and arithmetic on it that never overflows. */
#ifndef PRECEDO_OS_CLOCK_H
#define PRECEDO_OS_CLOCK_H

#include <stdint.h>

/* Nanoseconds since some moment in the past; always positive. */
typedef int64_t instant;

#define NEVER INT64_MAX

instant clock_now(void);

/* A negative span counts as none. */
static inline instant instant_after(instant start, int64_t span) {
    if (span <= 0) return start;
    return span >= NEVER - start ? NEVER : start + span;
}

/* Reads the clock only for a timeout that can run out later. */
static inline instant deadline_after(int64_t timeout) {
    if (timeout <= 0) return 0;
    return timeout == NEVER ? NEVER : instant_after(clock_now(), timeout);
}

#endif
