#include "queue/heap.h"

#include <stddef.h>

#include "base/inlining.h"

static void put(struct heap *heap, size_t index, struct heap_entry entry) {
    heap->entries[index] = entry;
    heap->index_of[entry.id] = (uint32_t)index;
}

static void sift_up(struct heap *heap, size_t hole, struct heap_entry entry) {
    for (; hole > HEAP_ROOT && heap_precedes(entry, heap->entries[hole / 2]); hole /= 2)
        put(heap, hole, heap->entries[hole / 2]);
    put(heap, hole, entry);
}

/* What will fill the hole nearly always belongs near the bottom, so the hole goes all the way
 * down first: one comparison a level instead of two. */
static size_t sink_to_leaf(struct heap *heap, size_t hole) {
    const struct heap_entry *const entries = heap->entries;
    const size_t count = heap->count;
    for (size_t child = hole * 2; child <= count; child = hole * 2) {
        if (child * 4 <= count) {
            __builtin_prefetch(&entries[child * 4]);
            __builtin_prefetch(&entries[child * 4 + 4]);
        }
        if (child < count) child += heap_precedes(entries[child + 1], entries[child]);
        put(heap, hole, entries[child]);
        hole = child;
    }
    return hole;
}

void heap_insert(struct heap *heap, struct heap_entry entry) {
    sift_up(heap, ++heap->count, entry);
}

void heap_remove(struct heap *heap, uint32_t id) {
    const size_t last = heap->count--;
    const size_t hole = heap->index_of[id];
    if (hole != last) sift_up(heap, sink_to_leaf(heap, hole), heap->entries[last]);
}

OUT_OF_LINE void heap_demote(struct heap *heap, uint32_t id, int priority) {
    struct heap_entry entry = *heap_find(heap, id);
    entry.priority = priority;
    sift_up(heap, sink_to_leaf(heap, heap->index_of[id]), entry);
}
