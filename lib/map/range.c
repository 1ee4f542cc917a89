#include "map/range.h"

#include "os/spin.h"

static size_t first_spare(const struct range *range) {
    const bool busy = u32_load(&range->busy, ACQUIRE);
    const size_t at = u64_load(&range->at, RELAXED);
    return at < range->end ? at + busy : range->end;
}

static size_t spare(const struct range *range) {
    return range->end - first_spare(range);
}

/* Stops the owner from moving on. One with quick items comes to rest by itself sooner than a fence takes. */
static bool freeze(struct range *range) {
    if (range->frozen) return true;
    range_recall(range);
    struct spin spin = {.pauses_left = 64, .step = 2, .max_step = 4};
    while (u32_load(&range->busy, RELAXED) && spin_again(&spin)) {
    }
    range->frozen = !u32_load(&range->busy, RELAXED) || fence_heavy();
    return range->frozen;
}

static struct range *largest(struct range *ranges, unsigned count) {
    struct range *found = NULL;
    size_t most = 0;
    for (struct range *range = ranges; range < ranges + count; range++) {
        const size_t size = spare(range);
        if (size <= most) continue;
        most = size;
        found = range;
    }
    return found;
}

static bool steal(struct range *ranges, unsigned count, struct range *thief) {
    for (struct range *victim = NULL; (victim = largest(ranges, count)) && freeze(victim);) {
        const size_t size = spare(victim);
        if (!size) continue;
        thief->end = victim->end;
        victim->end -= size - size / 2;
        u64_store(&thief->at, victim->end, RELAXED);
        return true;
    }
    return false;
}

/* Without the heavy fence a range stays frozen, so each of its indexes is claimed here. */
bool ranges_claim(struct range *ranges, unsigned count, struct range *own, size_t *index) {
    if (!spare(own) && !steal(ranges, count, own)) return false;
    *index = u64_load(&own->at, RELAXED);
    own->frozen = !fence_heavy_is_allowed();
    u64_store(&own->limit, own->frozen ? 0 : own->end, RELAXED);
    u32_store(&own->busy, true, RELAXED);
    return true;
}

bool ranges_have_spare(const struct range *ranges, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (spare(&ranges[i])) return true;
    return false;
}

size_t ranges_unfinished(const struct range *ranges, unsigned count) {
    size_t unfinished = 0;
    for (const struct range *range = ranges; range < ranges + count; range++) {
        const size_t at = u64_load(&range->at, RELAXED);
        if (at < range->end) unfinished += range->end - at;
    }
    return unfinished;
}
