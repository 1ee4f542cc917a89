/* Operations that state more ordering than they need, because a neighbour gives the same guarantee. Weakening
 * one of those alone can break nothing. So the check lowers them all to what is here, expects that to pass,
 * and weakens every ordering from there. */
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
    /* Whoever claims or unmaps the page takes the same lock. */
    {"free_under_lock", "add", "&chunk->pages[page].used", ACQUIRE},
};

#endif
