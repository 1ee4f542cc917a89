/* A radix sort: stable, free of comparisons to mispredict, and in need of no memory but the stack. */
#include "queue/sort.h"

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS
};

/* Flipping the sign bit puts ints in unsigned order. */
static uint32_t key_of(struct link *link) {
    return (uint32_t)item_at(link)->priority ^ UINT32_C(0x80000000);
}

static struct link *sort_by_digit(struct link *chain, unsigned shift) {
    struct link *firsts[DIGITS];
    struct link **ends[DIGITS];
    for (int digit = 0; digit < DIGITS; digit++) ends[digit] = &firsts[digit];
    for (struct link *link = chain; link; link = link->next) {
        const uint32_t digit = (key_of(link) >> shift) % DIGITS;
        *ends[digit] = link;
        ends[digit] = &link->next;
    }

    struct link *sorted = NULL;
    for (int digit = DIGITS - 1; digit >= 0; digit--) {
        *ends[digit] = sorted;
        sorted = firsts[digit];
    }
    return sorted;
}

struct link *sort_by_priority(struct link *chain) {
    uint32_t differing = 0;
    for (struct link *link = chain; link; link = link->next) differing |= key_of(link) ^ key_of(chain);
    for (unsigned shift = 0; shift < 32; shift += DIGIT_BITS)
        if ((differing >> shift) % DIGITS) chain = sort_by_digit(chain, shift);
    return chain;
}
