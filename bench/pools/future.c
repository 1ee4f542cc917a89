#include "future.h"

#include "harness/harness.h"

#include <linux/futex.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PENDING,
    AWAITED,
    DONE
};

pool_future *future_create(int priority, pool_fn *run, void *arg) {
    pool_future *future = malloc(sizeof *future);
    bench_require(future != NULL, "enough memory");
    *future = (pool_future){.run = run, .value = arg, .priority = priority};
    return future;
}

void future_run(pool_future *future) {
    void *result = NULL;
    future->run(future->value, &result);
    future->value = result;
    /* Release pairs with the acquire in future_wait. The waiter may free the future before the wake, which
     * uses only its address. */
    if (__atomic_exchange_n(&future->state, DONE, __ATOMIC_RELEASE) == AWAITED)
        syscall(SYS_futex, &future->state, FUTEX_WAKE_PRIVATE, 1);
}

void *future_wait(pool_future *future) {
    while (__atomic_load_n(&future->state, __ATOMIC_ACQUIRE) != DONE) {
        if (__sync_val_compare_and_swap(&future->state, PENDING, AWAITED) != DONE)
            syscall(SYS_futex, &future->state, FUTEX_WAIT_PRIVATE, AWAITED, NULL);
    }
    return future->value;
}

void *future_finish(pool_future *future) {
    void *result = future_wait(future);
    free(future);
    return result;
}
