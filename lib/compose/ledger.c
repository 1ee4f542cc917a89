/* A loan that is taken back stays in the heap. A second entry goes in just ahead of it, and the two cancel
 * out when they reach the root. So a lender need not remember where its entry is. */
#include "compose/ledger.h"

#include <stdlib.h>

#include "queue/heap.h"

/* An entry's ticket. */
enum movement {
    TAKEN_BACK,
    LENT
};

struct ledger {
    struct heap heap;
    uint32_t used, room;
    struct heap_entry entries[]; /* The heap's index follows. */
};

struct ledger *ledger_create(size_t room) {
    if (room > INT32_MAX) return NULL;
    const size_t slots = HEAP_ROOT + room;
    struct ledger *const ledger =
        malloc(sizeof *ledger + slots * (sizeof *ledger->entries + sizeof(uint32_t)));
    if (!ledger) return NULL;
    ledger->heap =
        (struct heap){.entries = ledger->entries, .index_of = (uint32_t *)(ledger->entries + slots)};
    ledger->used = 0;
    ledger->room = (uint32_t)room;
    return ledger;
}

static bool enter(struct ledger *ledger, enum movement movement, int priority) {
    if (priority == LENDS_NOTHING) return true;
    if (ledger->used == ledger->room) return false;
    heap_insert(&ledger->heap,
                (struct heap_entry){.ticket = movement, .priority = priority, .id = ledger->used++});
    return true;
}

bool ledger_change(struct ledger *ledger, int from, int to) {
    return enter(ledger, TAKEN_BACK, from) && enter(ledger, LENT, to);
}

int ledger_best(struct ledger *ledger) {
    for (size_t to_cancel = 0; ledger->heap.count;) {
        const struct heap_entry root = ledger->entries[HEAP_ROOT];
        if (root.ticket == LENT && !to_cancel) return root.priority;
        to_cancel = root.ticket == LENT ? to_cancel - 1 : to_cancel + 1;
        heap_remove(&ledger->heap, root.id);
    }
    return LENDS_NOTHING;
}
