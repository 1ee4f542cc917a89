/* Sharing out the indexes of a loop, at the price of one plain store and one load for each.
 *
 * Each runner owns a range and works up from its bottom. A runner with none takes the top half of the
 * largest. The owner announces each index and then checks its limit; a thief clears the limit and then reads
 * the announcement. The thief pays for the fence between those steps, so it can take the rest of a range
 * while the owner is deep in a slow item. "Locked" means under the one lock that covers a loop's ranges. */
#ifndef PRECEDO_MAP_RANGE_H
#define PRECEDO_MAP_RANGE_H

#include <stdalign.h>
#include <stddef.h>

#include "os/atomic.h"
#include "os/fence.h"

struct range {
    /* The index that the owner is on while it is busy, and otherwise the first that nobody has begun.
     * Written by the owner, and ordered by the fences or by `busy`. */
    alignas(CACHE_LINE) shared_u64 at;
    shared_u64 limit; /* `end`, or 0 to make the owner claim its next index locked. Set locked. */
    shared_u32 busy;  /* Set locked. The RELEASE that clears it pairs with the ACQUIRE in first_spare. */
    size_t end;       /* Locked. */
    bool frozen;      /* Locked: the owner is sure to see a limit of 0. */
};

/* For a busy owner: moves on to the next index. If false, it has to rest there and claim again. */
static inline bool range_advance(struct range *range, size_t index) {
    u64_store(&range->at, index, RELAXED);
    fence_light();
    return index < u64_load(&range->limit, RELAXED);
}

/* For a busy owner: leaves `index` and the rest of its range to anyone. */
static inline void range_rest(struct range *range, size_t index) {
    u64_store(&range->at, index, RELAXED);
    u32_store(&range->busy, false, RELEASE);
}

/* Locked, or for the owner: has the owner rest when its item returns. */
static inline void range_recall(struct range *range) {
    u64_store(&range->limit, 0, RELAXED);
}

/* The rest are locked. */

/* Makes the resting owner of `own` busy with an index, taken from another if need be. False if
 * none is left. */
bool ranges_claim(struct range *ranges, unsigned count, struct range *own, size_t *index);

/* May be true too long, but only while an owner is busy. */
bool ranges_have_spare(const struct range *ranges, unsigned count);

/* How many indexes are being run or have yet to be. */
size_t ranges_unfinished(const struct range *ranges, unsigned count);

#endif
