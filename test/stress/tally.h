/* Counts that order no memory, so that they hide no race from ThreadSanitizer. */
#ifndef PRECEDO_STRESS_TALLY_H
#define PRECEDO_STRESS_TALLY_H

#include <stdatomic.h>

typedef atomic_ullong tally;

/* Returns the count before. */
static inline unsigned long long tally_add(tally *count, unsigned long long amount) {
    return atomic_fetch_add_explicit(count, amount, memory_order_relaxed);
}

static inline unsigned long long tally_read(const tally *count) {
    return atomic_load_explicit(count, memory_order_relaxed);
}

#endif
