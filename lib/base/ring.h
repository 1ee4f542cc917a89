/* A circular list threaded through its members. A list is a pointer to its first link, or NULL, so it costs
 * one word and has its last member at hand, which none of libck's lists offers. */
#ifndef PRECEDO_BASE_RING_H
#define PRECEDO_BASE_RING_H

#include <stddef.h>

#define CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

struct link {
    struct link *next;
    struct link *prev;
};

static inline void ring_append(struct link **ring, struct link *link) {
    struct link *const first = *ring;
    if (!first) {
        *ring = link->next = link->prev = link;
        return;
    }
    link->next = first;
    link->prev = first->prev;
    first->prev->next = link;
    first->prev = link;
}

static inline void ring_prepend(struct link **ring, struct link *link) {
    ring_append(ring, link);
    *ring = link;
}

static inline void ring_remove(struct link **ring, struct link *link) {
    if (*ring == link) *ring = link->next == link ? NULL : link->next;
    link->prev->next = link->next;
    link->next->prev = link->prev;
}

/* The member after `link`, or NULL after the last. */
static inline struct link *ring_next(const struct link *ring, const struct link *link) {
    return link->next == ring ? NULL : link->next;
}

#endif
