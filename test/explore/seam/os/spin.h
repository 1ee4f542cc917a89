/* Every spin goes round once: further turns would only repeat states that a preemption reaches anyway. */
#ifndef PRECEDO_TEST_SEAM_SPIN_H
#define PRECEDO_TEST_SEAM_SPIN_H

#include "lib/os/spin.h"

static inline bool spin_once(struct spin *spin) {
    const bool first = spin->pauses_left > 0;
    spin->pauses_left = 0;
    return first;
}

#define spin_again spin_once

#endif
