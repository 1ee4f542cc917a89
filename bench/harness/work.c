/* The bodies of jobs. */
#include "harness.h"

/* Written by bench_calibrate, before any job runs. */
static int64_t turns_per_step;

int bench_echo(void *arg, void **result) {
    *result = arg;
    return 0;
}

int bench_must_not_run(void *arg, void **result) {
    (void)arg;
    (void)result;
    bench_fail("a cancelled job never to run");
}

/* Each turn needs the one before, so the pace depends on little but the clock rate. */
__attribute__((noinline)) static void multiply(int64_t turns) {
    uint64_t value = 3;
    for (int64_t i = 0; i < turns; i++) value = value * value + 1;
    const volatile uint64_t kept = value;
    (void)kept;
}

void bench_step(void) {
    multiply(turns_per_step);
}

void bench_calibrate(void) {
    const int64_t turns = 500000;
    int64_t fastest = INT64_MAX;
    for (int attempt = 0; attempt < 20; attempt++) {
        const int64_t start = bench_now();
        multiply(turns);
        const int64_t spent = bench_now() - start;
        if (spent < fastest) fastest = spent;
    }
    turns_per_step = turns * BENCH_STEP / fastest;
}
