/* A stable priority queue: a binary heap of runs, where a run is a short sorted list of items.
 * With few priorities each run holds one, and an operation is O(1). With many, batches are sorted into runs,
 * which keeps the heap small enough to stay in the cache.
 * A zeroed queue is empty. It has no lock, and adding to it never fails. */
#ifndef PRECEDO_QUEUE_QUEUE_H
#define PRECEDO_QUEUE_QUEUE_H

#include <stddef.h>

#include "queue/heap.h"
#include "queue/item.h"

enum {
    QUEUE_OPEN_RUNS_LOG2 = 9
};

struct queue {
    size_t count;
    struct heap heap;
    struct run *runs;  /* By id. One mapping holds this and the heap's arrays. */
    uint32_t capacity; /* Ids are below this; 0 is none. */
    uint32_t last_id;  /* The highest that has been used. */
    uint32_t free_id;  /* The first of a chain. */
    uint64_t next_ticket;
    bool scattered; /* The last large batch had many priorities, so the next is sorted. */
    /* Items for which there was no memory to open a run, as a sorted list: slow, but still exact. */
    struct queue_item *spilled;
    struct queue_item *last_spilled;
    /* By a hash of the priority, the run to append to. It may be stale, which only opens a new run. */
    uint32_t open_runs[1 << QUEUE_OPEN_RUNS_LOG2];
};

/* Adds an item behind its equals. */
void queue_push(struct queue *queue, struct queue_item *item);

/* The same for each of a chain of items, linked through link.next and ended by NULL. */
void queue_push_all(struct queue *queue, struct link *chain, size_t count);

/* Adds an item ahead of its equals, to a queue that is filled in no other way. */
void queue_push_ahead(struct queue *queue, struct queue_item *item);

/* Adds an item at a given place among its equals. The ticket is 0, or one that it had at the front; or else
 * the queue never sees queue_push and the tickets are the caller's own. */
void queue_insert(struct queue *queue, struct queue_item *item, uint64_t ticket);

void queue_remove(struct queue *queue, struct queue_item *item);

/* The first item of a queue that is not empty, and the priority and ticket that make it so. */
struct queue_item *queue_front(const struct queue *queue);
struct heap_entry queue_front_rank(const struct queue *queue);

/* How many items come before this one. Costs about a 256th of the answer when priorities are few. */
size_t queue_count_ahead(const struct queue *queue, const struct queue_item *item);

/* How many items have a priority below `bound`. It may stop counting once it has more than `enough`. */
size_t queue_count_below(const struct queue *queue, int64_t bound, size_t enough);

/* Makes room for one more run, if there is memory. */
bool queue_reserve(struct queue *queue);

/* Frees the memory of an empty queue, which stays usable. */
void queue_trim(struct queue *queue);

#endif
