/* A binary min-heap whose entries can be found again by id. Its owner provides the memory. */
#ifndef PRECEDO_QUEUE_HEAP_H
#define PRECEDO_QUEUE_HEAP_H

#include <stdbool.h>
#include <stdint.h>

struct heap_entry {
    uint64_t ticket; /* Among equal priorities, the lowest comes first. */
    int priority;
    uint32_t id;
};

struct heap {
    struct heap_entry *entries; /* The root is at index 1, which puts siblings on one cache line. */
    uint32_t *index_of;         /* By id. */
    uint32_t count;
};

#define HEAP_ROOT 1

/* Without branches: which child is less is a coin toss, and a wrong guess costs more than the comparison. */
static inline bool heap_precedes(struct heap_entry a, struct heap_entry b) {
    return (int64_t)a.priority - (a.ticket < b.ticket) < b.priority;
}

static inline struct heap_entry *heap_find(const struct heap *heap, uint32_t id) {
    return &heap->entries[heap->index_of[id]];
}

void heap_insert(struct heap *heap, struct heap_entry entry);
void heap_remove(struct heap *heap, uint32_t id);

/* Gives an entry a higher priority value. */
void heap_demote(struct heap *heap, uint32_t id, int priority);

#endif
