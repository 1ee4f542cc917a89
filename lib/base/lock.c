#include "base/lock.h"

#include "os/spin.h"

OUT_OF_LINE void lock_acquire_contended(struct lock *lock) {
    /* Long steps let the holder take the lock many times over while its data is still in its cache. */
    struct spin spin = {.pauses_left = 400, .step = 16, .max_step = 128};
    while (spin_again(&spin))
        if (u32_load(&lock->state, RELAXED) == LOCK_FREE && lock_try(lock)) return;

    while (u32_swap(&lock->state, LOCK_HELD_WITH_SLEEPERS, ACQUIRE) != LOCK_FREE)
        futex_wait(&lock->state, LOCK_HELD_WITH_SLEEPERS, NEVER);
}
