/* The explorer's scenarios on Relacy, whose loads may return any stale value that the orderings allow. */
#ifndef PRECEDO_TEST_WEAK_RELACY_H
#define PRECEDO_TEST_WEAK_RELACY_H

#include <stdbool.h>

enum model {
    MODEL_C11,   /* Each operation has the ordering that it states, as under ThreadSanitizer. */
    MODEL_FENCES /* Each is relaxed, between the fences of os/atomic_backend.h, as in the shipped library. */
};

struct trial {
    void (*scenario)(void);
    enum model model;
    int dropped_fence; /* As given to machine_fence, or __ATOMIC_RELAXED for none. */
    unsigned schedules;
    bool shows_history; /* Of a schedule that fails. */
};

/* Returns NULL if every schedule passes, and otherwise what went wrong. */
const char *relacy_run(const struct trial *trial);

#endif
