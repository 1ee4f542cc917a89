#include "future.h"

#include <linux/futex.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

void future_run(pool_future *future) {
    void *result = NULL;
    future->run(future->value, &result);
    /* Relaxed: this state never changes, and came through the pool's queue. */
    if (__atomic_load_n(&future->state, __ATOMIC_RELAXED) == FUTURE_POSTED) {
        free(future);
        return;
    }
    future->value = result;
    /* Release pairs with the acquire in future_wait. The waiter may free the future before the wake, which
     * uses only its address. */
    if (__atomic_exchange_n(&future->state, FUTURE_DONE, __ATOMIC_RELEASE) == FUTURE_AWAITED)
        syscall(SYS_futex, &future->state, FUTEX_WAKE_PRIVATE, 1);
}

void *future_wait(pool_future *future) {
    while (__atomic_load_n(&future->state, __ATOMIC_ACQUIRE) != FUTURE_DONE) {
        if (__sync_val_compare_and_swap(&future->state, FUTURE_PENDING, FUTURE_AWAITED) != FUTURE_DONE)
            syscall(SYS_futex, &future->state, FUTEX_WAIT_PRIVATE, FUTURE_AWAITED, NULL);
    }
    return future->value;
}
