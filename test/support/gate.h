/* Ordering events between threads without sleeping. Zeroed is ready for use, and nothing needs cleanup.
 * A wait that outlasts PATIENCE aborts. */
#ifndef PRECEDO_TEST_GATE_H
#define PRECEDO_TEST_GATE_H

#include <stdatomic.h>

struct counter {
    atomic_uint value;
};

/* Adds one, and returns the sum. */
unsigned counter_add(struct counter *counter);
unsigned counter_read(const struct counter *counter);
void counter_await(const struct counter *counter, unsigned at_least);

/* counter_add in the shape of drop_arg, drop_result and other callbacks. */
void count_call(void *counter);

/* Stops threads until it is opened. It must outlive the last of them to pass. */
struct gate {
    struct counter arrived;
    struct counter opened;
};

void gate_pass(struct gate *gate);
void gate_await_arrivals(const struct gate *gate, unsigned at_least);
void gate_open(struct gate *gate);

#endif
