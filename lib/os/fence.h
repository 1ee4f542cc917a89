/* A full fence between two threads, for which one of them pays the whole price.
 *
 * If one thread writes A, calls fence_light and reads B, while another writes B, calls fence_heavy and reads
 * A, then at least one of them sees the other's write. */
#ifndef PRECEDO_OS_FENCE_H
#define PRECEDO_OS_FENCE_H

#include <ck_pr.h>
#include <stdbool.h>

static inline void fence_light(void) {
    ck_pr_barrier();
}

/* Takes microseconds, and interrupts the process's running threads. False if the kernel refused. */
bool fence_heavy(void);

/* False where a sandbox denies it. */
bool fence_heavy_is_allowed(void);

#endif
