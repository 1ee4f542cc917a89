#include "loop.h"

#include "harness/harness.h"

#include <pthreadpool.h>

static pthreadpool_t pool;

void loop_start(unsigned threads) {
    pool = pthreadpool_create(threads);
    bench_require(pool != NULL, "a thread pool");
}

void loop_run(size_t count, loop_body body) {
    pthreadpool_parallelize_1d(pool, body.plain, body.context, count, 0);
}
