#include "support/gate.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "support/probes.h"
#include "support/require.h"

unsigned counter_add(struct counter *counter) {
    const unsigned sum = atomic_fetch_add(&counter->value, 1) + 1;
    syscall(SYS_futex, &counter->value, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
    return sum;
}

unsigned counter_read(const struct counter *counter) {
    return atomic_load(&counter->value);
}

void counter_await(const struct counter *counter, unsigned at_least) {
    const precedo_duration start = time_now();
    for (unsigned seen; (seen = counter_read(counter)) < at_least;) {
        if (time_since(start) > PATIENCE)
            require_failed(__FILE__, __LINE__, "a counter stopped at %u, short of %u", seen, at_least);
        syscall(SYS_futex, &counter->value, FUTEX_WAIT_PRIVATE, seen, &(struct timespec){.tv_sec = 10}, NULL,
                0);
    }
}

void count_call(void *counter) {
    counter_add(counter);
}

void gate_pass(struct gate *gate) {
    counter_add(&gate->arrived);
    counter_await(&gate->opened, 1);
}

void gate_await_arrivals(const struct gate *gate, unsigned at_least) {
    counter_await(&gate->arrived, at_least);
}

void gate_open(struct gate *gate) {
    counter_add(&gate->opened);
}
