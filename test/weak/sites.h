/* The atomic operations in the library's source, as the scenarios come upon them. machine_ordering is here.
 * They are kept in memory that a forked trial shares with its parent. */
#ifndef PRECEDO_TEST_WEAK_SITES_H
#define PRECEDO_TEST_WEAK_SITES_H

#include <stdbool.h>
#include <stddef.h>

enum {
    MAX_SCENARIOS = 256
};

struct site {
    const char *file, *function, *operation, *word;
    int order;  /* As stated. */
    int needed; /* The same, unless it is in spare.h. */
    bool reached_by[MAX_SCENARIOS];
};

bool sites_open(void);

/* From now on, notes which sites this scenario reaches. */
void sites_survey(size_t scenario);

/* From now on, gives this site, if any, another ordering, and each of the others only what it needs. */
void sites_weaken(const struct site *site, int order);

/* NULL after the last. */
const struct site *site_at(size_t index);

const struct site *site_of_last_step(void);

#endif
