#include "os/clock.h"

#include <time.h>

instant clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (instant)now.tv_sec * 1000000000 + now.tv_nsec;
}
