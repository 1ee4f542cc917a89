#include <criterion/criterion.h>

#include "base/lock.h"
#include "support/support.h"

enum {
    THREADS = 6,
    ROUNDS = 50000
};

static struct lock lock;
static volatile unsigned guarded;

TestSuite(lock, .timeout = 60);

static precedo_status add_under_lock(void *rounds) {
    for (uintptr_t i = 0; i < (uintptr_t)rounds; i++) {
        lock_acquire(&lock);
        guarded++;
        lock_release(&lock);
    }
    return PRECEDO_OK;
}

Test(lock, try_fails_while_it_is_held) {
    cr_assert(lock_try(&lock));
    cr_assert_not(lock_try(&lock));
    lock_release(&lock);
    cr_assert(lock_try(&lock));
}

Test(lock, waiters_sleep_then_all_get_it_one_at_a_time) {
    struct caller callers[THREADS];
    lock_acquire(&lock);
    for (size_t i = 0; i < THREADS; i++) caller_start_blocked(&callers[i], add_under_lock, (void *)ROUNDS);
    cr_assert_eq(guarded, 0);
    lock_release(&lock);
    for (size_t i = 0; i < THREADS; i++) caller_join(&callers[i]);
    cr_assert_eq(guarded, THREADS * ROUNDS);
}
