/* Waiting a few microseconds without sleeping. Spins are counted in pauses, so they read no clock. */
#ifndef PRECEDO_OS_SPIN_H
#define PRECEDO_OS_SPIN_H

#include <ck_pr.h>
#include <stdbool.h>

struct spin {
    unsigned pauses_left;
    unsigned step; /* Pauses before the next look. It doubles, as each look steals a cache line. */
    unsigned max_step;
};

/* Pauses, or returns false once the spin is spent. */
static inline bool spin_again(struct spin *spin) {
    if (spin->pauses_left < spin->step) return false;
    for (unsigned i = 0; i < spin->step; i++) ck_pr_stall();
    spin->pauses_left -= spin->step;
    if (spin->step < spin->max_step) spin->step *= 2;
    return true;
}

#endif
