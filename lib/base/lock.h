/* A one-word mutex for critical sections of tens of nanoseconds. Zero is unlocked, and it
 * needs no cleanup. */
#ifndef PRECEDO_BASE_LOCK_H
#define PRECEDO_BASE_LOCK_H

#include "base/inlining.h"
#include "os/atomic.h"
#include "os/futex.h"

struct lock {
    shared_u32 state; /* Each ACQUIRE that takes the lock pairs with the RELEASE in lock_release. */
};

enum {
    LOCK_FREE,
    LOCK_HELD,
    LOCK_HELD_WITH_SLEEPERS
};

void lock_acquire_contended(struct lock *lock);

static inline bool lock_try(struct lock *lock) {
    uint32_t expected = LOCK_FREE;
    return u32_cas(&lock->state, &expected, LOCK_HELD, ACQUIRE);
}

static inline void lock_acquire(struct lock *lock) {
    if (!lock_try(lock)) lock_acquire_contended(lock);
}

static inline void lock_release(struct lock *lock) {
    if (u32_swap(&lock->state, LOCK_FREE, RELEASE) == LOCK_HELD_WITH_SLEEPERS) futex_wake_one(&lock->state);
}

#endif
