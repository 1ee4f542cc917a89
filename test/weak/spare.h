/* Operations that state more ordering than the check can find a need for, mostly because a neighbour gives
 * the same guarantee. It lowers them all to what is here, expects that to pass, and weakens every ordering
 * from there. Passing is no proof that the source could be lowered too. */
#ifndef PRECEDO_TEST_WEAK_SPARE_H
#define PRECEDO_TEST_WEAK_SPARE_H

#include "os/atomic.h"

static const struct spare {
    const char *function, *operation, *word;
    ordering enough;
} spares[] = {
    /* A push that comes after a collection reads from it, which already shows it the cleared urgency. */
    {"push_unless_closed", "cas", "&lane->inbox", ACQ_REL},
    {"replace_inbox", "swap", "&lane->inbox", ACQ_REL},
    {"replace_inbox", "swap", "&lane->inbox_urgency", RELAXED},
    {"raise_inbox_urgency", "load", "&lane->inbox_urgency", RELAXED},
    /* The swap and the add are on one word, so the later reads from the earlier, and that covers both loads.
     * The add's ACQUIRE keeps a failing lock_try from seeing a stale lock, which Relacy never lets it do. */
    {"publish_overflow", "swap", "&ordinary->overflow_urgency", ACQUIRE},
    {"wake_for_overflow", "add", "&ordinary->overflow_urgency", RELEASE},
    {"wake_for_overflow", "load", "&ordinary->needs_waking", RELAXED},
    {"work_has_arrived", "load", "&lane->overflow_urgency", RELAXED},
    /* Whoever claims or unmaps the page takes the same lock. */
    {"free_under_lock", "add", "&chunk->pages[page].used", ACQUIRE},
};

#endif
