#include "queue/queue.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

#include "base/inlining.h"
#include "os/pages.h"
#include "queue/sort.h"

enum {
    /* Short runs keep queue_count_ahead quick. Each gets this many tickets, so that no
     * two runs interleave. */
    RUN_LENGTH = 256,
    MIN_CAPACITY = 2048,
    /* Batches are sorted in pieces that fit the second-level cache, and only if they are not small. */
    MIN_BATCH = 512,
    MAX_BATCH = 4096,
    SPILLED = QUEUE_OUTSIDE - 1
};

struct run {
    struct link *items; /* NULL while the id is free. */
    union {
        int last_priority; /* No item has a higher one. */
        uint32_t next_free_id;
    };
    uint16_t count;
    uint16_t room; /* How many more may join. */
};

/* Memory */

static size_t bytes_for(uint32_t capacity) {
    return capacity * (sizeof(struct heap_entry) + sizeof(struct run) + sizeof(uint32_t));
}

static void *map_tables(uint32_t capacity) {
    void *const tables = pages_map(bytes_for(capacity));
    if (tables && bytes_for(capacity) % HUGE_PAGE == 0) pages_expect_use(tables, bytes_for(capacity));
    return tables;
}

static void move_to(struct queue *queue, void *tables, uint32_t capacity) {
    struct heap_entry *const entries = tables;
    struct run *const runs = (void *)(entries + capacity);
    uint32_t *const index_of = (void *)(runs + capacity);
    if (queue->capacity) {
        memcpy(entries, queue->heap.entries, (queue->heap.count + 1) * sizeof *entries);
        memcpy(runs, queue->runs, (queue->last_id + 1) * sizeof *runs);
        memcpy(index_of, queue->heap.index_of, (queue->last_id + 1) * sizeof *index_of);
        pages_unmap(queue->heap.entries, bytes_for(queue->capacity));
    }
    queue->heap.entries = entries;
    queue->heap.index_of = index_of;
    queue->runs = runs;
    queue->capacity = capacity;
}

bool queue_reserve(struct queue *queue) {
    if (queue->heap.count + 1 < queue->capacity) return true;
    const uint32_t capacity = queue->capacity ? queue->capacity * 2 : MIN_CAPACITY;
    void *const tables = capacity < SPILLED ? map_tables(capacity) : NULL;
    if (tables) move_to(queue, tables, capacity);
    return tables != NULL;
}

static void renumber_run(struct queue *queue, struct heap_entry *entry, uint32_t id) {
    struct run *const run = &queue->runs[id];
    *run = queue->runs[entry->id];
    queue->heap.index_of[id] = queue->heap.index_of[entry->id];
    entry->id = id;
    for (struct link *link = run->items; link; link = ring_next(run->items, link)) item_at(link)->place = id;
}

/* Leaves the ids from 1 to the number of runs in use, and no others. */
static void pack_ids(struct queue *queue) {
    const uint32_t count = queue->heap.count;
    uint32_t vacant = 1;
    for (uint32_t index = HEAP_ROOT; index <= count; index++) {
        if (queue->heap.entries[index].id <= count) continue;
        while (queue->runs[vacant].items) vacant++;
        renumber_run(queue, &queue->heap.entries[index], vacant);
    }
    queue->last_id = count;
    queue->free_id = 0;
    memset(queue->open_runs, 0, sizeof queue->open_runs);
}

/* Renumbering visits items, so it waits until few are left: the removals that led here have paid for it. */
static void shrink_if_sparse(struct queue *queue) {
    if (queue->capacity <= MIN_CAPACITY * 8 || queue->count >= queue->capacity / 64) return;
    const uint32_t capacity = queue->capacity / 16;
    void *const tables = map_tables(capacity);
    if (!tables) return;
    pack_ids(queue);
    move_to(queue, tables, capacity);
}

void queue_trim(struct queue *queue) {
    assert(queue->count == 0);
    if (queue->capacity) pages_unmap(queue->heap.entries, bytes_for(queue->capacity));
    *queue = (struct queue){.next_ticket = queue->next_ticket};
}

/* The list of spilled items */

static struct heap_entry spilled_rank(const struct queue_item *item) {
    return (struct heap_entry){.ticket = item->spilled.ticket, .priority = item->priority, .id = SPILLED};
}

static void spill(struct queue *queue, struct queue_item *item, uint64_t ticket) {
    item->place = SPILLED;
    item->spilled.ticket = ticket;
    struct queue_item **at = &queue->spilled;
    if (*at && !heap_precedes(spilled_rank(item), spilled_rank(queue->last_spilled)))
        at = &queue->last_spilled->spilled.next;
    while (*at && !heap_precedes(spilled_rank(item), spilled_rank(*at))) at = &(*at)->spilled.next;
    item->spilled.next = *at;
    *at = item;
    if (!item->spilled.next) queue->last_spilled = item;
}

OUT_OF_LINE static void unspill(struct queue *queue, const struct queue_item *item) {
    struct queue_item *before = NULL;
    struct queue_item **at = &queue->spilled;
    for (; *at != item; at = &before->spilled.next) before = *at;
    *at = item->spilled.next;
    if (!*at) queue->last_spilled = before;
}

/* Runs */

static uint32_t *open_run_for(struct queue *queue, int priority) {
    const uint32_t golden_ratio = 0x9e3779b9;
    return &queue->open_runs[(uint32_t)priority * golden_ratio >> (32 - QUEUE_OPEN_RUNS_LOG2)];
}

/* Returns the new run's id, or 0 if the item had to be spilled. */
OUT_OF_LINE static uint32_t open_run(struct queue *queue, struct queue_item *item, uint64_t ticket,
                                     uint16_t room) {
    if (!queue_reserve(queue)) {
        spill(queue, item, ticket);
        return 0;
    }
    const uint32_t id = queue->free_id ? queue->free_id : ++queue->last_id;
    struct run *const run = &queue->runs[id];
    if (queue->free_id) queue->free_id = run->next_free_id;
    *run = (struct run){.last_priority = item->priority, .count = 1, .room = room};
    ring_append(&run->items, &item->link);
    item->place = id;
    heap_insert(&queue->heap, (struct heap_entry){.ticket = ticket, .priority = item->priority, .id = id});
    return id;
}

OUT_OF_LINE static void close_run(struct queue *queue, uint32_t id) {
    heap_remove(&queue->heap, id);
    queue->runs[id] = (struct run){.next_free_id = queue->free_id};
    queue->free_id = id;

    shrink_if_sparse(queue);
}

static void join_run(struct queue *queue, uint32_t id, struct queue_item *item) {
    struct run *const run = &queue->runs[id];
    ring_append(&run->items, &item->link);
    item->place = id;
    run->count++;
}

static uint64_t take_tickets(struct queue *queue) {
    return queue->next_ticket += RUN_LENGTH;
}

static void push(struct queue *queue, struct queue_item *item, bool ahead) {
    queue->count++;
    uint32_t *const id = open_run_for(queue, item->priority);
    struct run *const run = *id ? &queue->runs[*id] : NULL;
    if (run && run->room && run->last_priority == item->priority) {
        run->room--;
        join_run(queue, *id, item);
        if (ahead) run->items = &item->link;
    } else {
        const uint64_t ticket = take_tickets(queue);
        *id = open_run(queue, item, ahead ? UINT64_MAX - ticket : ticket, RUN_LENGTH - 1);
    }
}

void queue_push(struct queue *queue, struct queue_item *item) {
    push(queue, item, false);
}

void queue_push_ahead(struct queue *queue, struct queue_item *item) {
    push(queue, item, true);
}

/* Both of these add a chain, and return whether its priorities were too many for runs of
 * one priority each. */

static bool push_each(struct queue *queue, struct link *next, size_t count) {
    const uint32_t runs_before = queue->heap.count;
    while (next) {
        struct queue_item *const item = item_at(next);
        next = next->next;
        queue_push(queue, item);
    }
    return queue->heap.count - runs_before > count / 2;
}

OUT_OF_LINE static bool push_sorted(struct queue *queue, struct link *chain) {
    memset(queue->open_runs, 0, sizeof queue->open_runs); /* To join one would be to jump these items. */
    size_t priorities = 0;
    uint32_t id = 0;
    for (struct link *next = sort_by_priority(chain); next;) {
        struct queue_item *const item = item_at(next);
        next = next->next;
        priorities += !next || item_at(next)->priority != item->priority;
        queue->count++;
        if (id && queue->runs[id].count < RUN_LENGTH) {
            queue->runs[id].last_priority = item->priority;
            join_run(queue, id, item);
        } else {
            id = open_run(queue, item, take_tickets(queue), 0);
        }
    }
    return priorities > MIN_BATCH / 2;
}

/* Ends a chain after `count` links, and returns the rest. */
static struct link *cut_after(struct link *chain, size_t count) {
    while (--count) chain = chain->next;
    struct link *const rest = chain->next;
    chain->next = NULL;
    return rest;
}

void queue_push_all(struct queue *queue, struct link *chain, size_t count) {
    while (count) {
        const size_t batch = count < MAX_BATCH ? count : MAX_BATCH;
        struct link *const rest = batch < count ? cut_after(chain, batch) : NULL;
        if (batch < MIN_BATCH)
            push_each(queue, chain, batch);
        else
            queue->scattered = queue->scattered ? push_sorted(queue, chain) : push_each(queue, chain, batch);
        chain = rest;
        count -= batch;
    }
}

void queue_insert(struct queue *queue, struct queue_item *item, uint64_t ticket) {
    queue->count++;
    open_run(queue, item, ticket, 0);
}

void queue_remove(struct queue *queue, struct queue_item *item) {
    const uint32_t id = item->place;
    assert(id < QUEUE_OUTSIDE);
    queue->count--;
    item->place = QUEUE_OUTSIDE;
    if (id == SPILLED) {
        unspill(queue, item);
        return;
    }
    struct run *const run = &queue->runs[id];
    if (--run->count == 0) {
        close_run(queue, id);
        return;
    }
    if (run->items == &item->link) {
        const struct queue_item *const next = item_at(item->link.next);
        __builtin_prefetch(next->link.next, 1);
        heap_find(&queue->heap, id)->ticket++;
        if (next->priority != item->priority) heap_demote(&queue->heap, id, next->priority);
    }
    ring_remove(&run->items, &item->link);
}

struct heap_entry queue_front_rank(const struct queue *queue) {
    assert(queue->count > 0);
    const struct heap *const heap = &queue->heap;
    if (queue->spilled &&
        (!heap->count || heap_precedes(spilled_rank(queue->spilled), heap->entries[HEAP_ROOT])))
        return spilled_rank(queue->spilled);
    return heap->entries[HEAP_ROOT];
}

struct queue_item *queue_front(const struct queue *queue) {
    const uint32_t id = queue_front_rank(queue).id;
    return id == SPILLED ? queue->spilled : item_at(queue->runs[id].items);
}

/* Counting */

/* The run's first item precedes `rank`. Tickets of two runs never interleave, so the first's
 * serves for all. */
static size_t count_in_run(const struct queue *queue, struct heap_entry entry, struct heap_entry rank) {
    const struct run *const run = &queue->runs[entry.id];
    entry.priority = run->last_priority;
    if (heap_precedes(entry, rank)) return run->count;
    size_t count = 0;
    for (struct link *link = run->items; link; link = ring_next(run->items, link), count++) {
        entry.priority = item_at(link)->priority;
        if (!heap_precedes(entry, rank)) break;
    }
    return count;
}

static size_t count_in_subtree(const struct queue *queue, size_t index, struct heap_entry rank,
                               size_t enough) {
    if (index > queue->heap.count || !heap_precedes(queue->heap.entries[index], rank)) return 0;
    size_t count = count_in_run(queue, queue->heap.entries[index], rank);
    for (size_t child = index * 2; child <= index * 2 + 1 && count <= enough; child++)
        count += count_in_subtree(queue, child, rank, enough - count);
    return count;
}

static size_t count_before(const struct queue *queue, struct heap_entry rank, size_t enough) {
    size_t count = count_in_subtree(queue, HEAP_ROOT, rank, enough);
    for (const struct queue_item *item = queue->spilled;
         item && count <= enough && heap_precedes(spilled_rank(item), rank); item = item->spilled.next)
        count++;
    return count;
}

size_t queue_count_ahead(const struct queue *queue, const struct queue_item *item) {
    if (item->place == SPILLED) return count_before(queue, spilled_rank(item), SIZE_MAX);
    struct heap_entry rank = *heap_find(&queue->heap, item->place);
    rank.priority = item->priority;
    size_t count = count_before(queue, rank, SIZE_MAX);
    for (struct link *link = queue->runs[item->place].items; link != &item->link; link = link->next)
        count += item_at(link)->priority == item->priority;
    return count;
}

size_t queue_count_below(const struct queue *queue, int64_t bound, size_t enough) {
    if (bound > INT_MAX) return queue->count;
    return count_before(queue, (struct heap_entry){.priority = (int)bound}, enough);
}
