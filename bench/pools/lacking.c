/* What none of the peers has: urgent workers, and yielding. */
#include "pool.h"

#include "harness/harness.h"

pool *pool_create_with_urgent_worker(unsigned workers, int nice) {
    (void)workers;
    (void)nice;
    return NULL;
}

bool pool_should_yield(void) {
    return false;
}

int pool_yield(void) {
    bench_not_offered();
}
