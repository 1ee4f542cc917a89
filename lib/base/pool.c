/* A pool holds records of one size in aligned chunks. A chunk is cut into pages of 64 records, each with a
 * mask of those in use. A thread claims all that is free in a page at once, and hands it out in address
 * order, which lets the prefetcher follow a queue of jobs. Frees clear bits, and take the pool's lock
 * only if that leaves the page half free (worth offering again) or empty (the chunk may go back to the
 * kernel). */
#include "base/pool.h"

#include <assert.h>
#include <ck_queue.h>
#include <stdalign.h>
#include <string.h>

#include "base/inlining.h"
#include "base/lock.h"
#include "os/pages.h"
#include "os/thread.h"

enum {
    RECORDS_PER_PAGE = 64,
    MAX_PAGES = 504,
    SIZES = POOL_MAX_SIZE / CACHE_LINE,
    POOLS = 2 * SIZES
};

struct chunk {
    /* Set when the chunk is made, then only read. */
    struct pool *pool;
    unsigned generation;
    uint32_t record_size;

    /* Under the pool's lock. */
    alignas(CACHE_LINE) CK_LIST_ENTRY(chunk) link;
    unsigned pages_offered;
    unsigned pages_in_use;
    uint64_t offered[(MAX_PAGES + 63) / 64];

    /* Any thread clears bits with RELEASE, which pairs with the ACQUIRE of whoever claims or
     * unmaps the page. */
    struct {
        alignas(CACHE_LINE) shared_u64 used;
    } pages[MAX_PAGES];

    alignas(CACHE_LINE) char records[];
};

struct pool {
    alignas(CACHE_LINE) struct lock lock; /* Guards the rest. */
    CK_LIST_HEAD(, chunk) offering;       /* The chunks that have a page on offer. */
    size_t chunks;
    struct chunk *spare; /* One empty chunk stays, so that use around a boundary does not map and unmap. */
};

/* Records of one page that a thread holds: claimed and not yet handed out, or freed and not
 * yet given back. */
struct batch {
    char *page;
    uint64_t records;
};

static struct pool pools[POOLS];
static unsigned
    generation; /* How many forks lie behind this process. Changes only while it has one thread. */
static THREAD_LOCAL struct batch claims[POOLS];
static THREAD_LOCAL struct batch freed;
static THREAD_LOCAL bool gives_back_at_exit;

static struct chunk *chunk_of(const void *record) {
    return (struct chunk *)((uintptr_t)record & ~(uintptr_t)(HUGE_PAGE - 1));
}

static bool is_worth_offering(uint64_t used) {
    return __builtin_popcountll(used) <= RECORDS_PER_PAGE / 2;
}

static void offer_page(struct chunk *chunk, unsigned page) {
    chunk->offered[page / 64] |= UINT64_C(1) << page % 64;
    if (chunk->pages_offered++ == 0) CK_LIST_INSERT_HEAD(&chunk->pool->offering, chunk, link);
}

static unsigned take_offered_page(struct chunk *chunk) {
    unsigned word = 0;
    while (!chunk->offered[word]) word++;
    const unsigned page = word * 64 + (unsigned)__builtin_ctzll(chunk->offered[word]);
    chunk->offered[word] &= chunk->offered[word] - 1;
    if (--chunk->pages_offered == 0) CK_LIST_REMOVE(chunk, link);
    return page;
}

static bool add_chunk(struct pool *pool, uint32_t record_size) {
    struct chunk *const chunk = pages_map(HUGE_PAGE);
    if (!chunk) return false;
    if (pool->chunks++ > 0) pages_expect_use(chunk, HUGE_PAGE);
    chunk->pool = pool;
    chunk->generation = generation;
    chunk->record_size = record_size;
    const size_t pages = (HUGE_PAGE - sizeof *chunk) / RECORDS_PER_PAGE / record_size;
    assert(pages <= MAX_PAGES);
    for (unsigned page = 0; page < pages; page++) offer_page(chunk, page);
    return true;
}

/* Returns the chunk if it is to be unmapped. */
static struct chunk *retire_if_surplus(struct chunk *empty) {
    struct pool *const pool = empty->pool;
    if (!pool->spare) {
        pool->spare = empty;
        return NULL;
    }
    CK_LIST_REMOVE(empty, link);
    pool->chunks--;
    return empty;
}

static void free_under_lock(struct chunk *chunk, unsigned page, uint64_t records) {
    struct pool *const pool = chunk->pool;
    lock_acquire(&pool->lock);
    const uint64_t before = u64_add(&chunk->pages[page].used, -records, ACQ_REL);
    const uint64_t after = before - records;
    if (!is_worth_offering(before) && is_worth_offering(after)) offer_page(chunk, page);
    struct chunk *const surplus = !after && --chunk->pages_in_use == 0 ? retire_if_surplus(chunk) : NULL;
    lock_release(&pool->lock);
    if (surplus) pages_unmap(surplus, HUGE_PAGE);
}

static unsigned index_in_chunk(const struct chunk *chunk, const void *record) {
    return (uint32_t)((const char *)record - chunk->records) / chunk->record_size;
}

static unsigned page_in_chunk(const struct chunk *chunk, const void *record) {
    return index_in_chunk(chunk, record) / RECORDS_PER_PAGE;
}

static void give_back(struct batch *batch) {
    const uint64_t records = batch->records;
    if (!records) return;
    batch->records = 0;
    struct chunk *const chunk = chunk_of(batch->page);
    const unsigned page = page_in_chunk(chunk, batch->page);

    uint64_t used = u64_load(&chunk->pages[page].used, RELAXED);
    do {
        assert((used & records) == records);
        if (used == records || is_worth_offering(used) != is_worth_offering(used - records)) {
            free_under_lock(chunk, page, records);
            return;
        }
    } while (!u64_cas(&chunk->pages[page].used, &used, used - records, RELEASE));
}

static void give_back_everything(void) {
    gives_back_at_exit = false;
    give_back(&freed);
    for (struct batch *claim = claims; claim < claims + POOLS; claim++) give_back(claim);
}

static bool may_hold_records(void) {
    if (!gives_back_at_exit) gives_back_at_exit = thread_at_exit(give_back_everything);
    return gives_back_at_exit;
}

/* Another core has most likely had them last. Fetching a fixed way ahead would steal records in use too. */
static void prefetch_claim(struct batch claim, uint32_t record_size) {
    for (; claim.records; claim.records &= claim.records - 1)
        __builtin_prefetch(claim.page + (size_t)__builtin_ctzll(claim.records) * record_size, 1);
}

OUT_OF_LINE static bool claim_page(struct pool *pool, uint32_t record_size, struct batch *claim) {
    if (!may_hold_records()) return false;
    lock_acquire(&pool->lock);
    const bool found = !CK_LIST_EMPTY(&pool->offering) || add_chunk(pool, record_size);
    if (found) {
        struct chunk *const chunk = CK_LIST_FIRST(&pool->offering);
        const unsigned page = take_offered_page(chunk);
        const uint64_t used = u64_swap(&chunk->pages[page].used, UINT64_MAX, ACQUIRE);
        if (!used) chunk->pages_in_use++;
        if (pool->spare == chunk) pool->spare = NULL;
        *claim = (struct batch){chunk->records + (size_t)page * RECORDS_PER_PAGE * record_size, ~used};
    }
    lock_release(&pool->lock);
    prefetch_claim(*claim, record_size);
    return found;
}

void *pool_alloc(enum pool_kind kind, size_t size) {
    assert(size > 0 && size <= POOL_MAX_SIZE);
    const size_t lines = (size + CACHE_LINE - 1) / CACHE_LINE;
    const size_t which = (size_t)kind * SIZES + lines - 1;
    struct batch *const claim = &claims[which];
    if (!claim->records && !claim_page(&pools[which], (uint32_t)(lines * CACHE_LINE), claim)) return NULL;

    char *const record = claim->page + (size_t)__builtin_ctzll(claim->records) * lines * CACHE_LINE;
    claim->records &= claim->records - 1;
    return record;
}

OUT_OF_LINE static void start_batch(struct batch batch) {
    give_back(&freed);
    freed = batch;
    /* When frees come in random order, the next one gives this batch back. */
    const struct chunk *const chunk = chunk_of(batch.page);
    __builtin_prefetch(&chunk->pages[page_in_chunk(chunk, batch.page)], 1);
    if (!may_hold_records()) give_back(&freed);
}

void pool_free(void *record) {
    const struct chunk *const chunk = chunk_of(record);
    const size_t index = index_in_chunk(chunk, record) % RECORDS_PER_PAGE;
    const struct batch batch = {(char *)record - index * chunk->record_size, UINT64_C(1) << index};
    if (freed.records && freed.page == batch.page)
        freed.records |= batch.records;
    else
        start_batch(batch);
}

void pool_flush(void) {
    give_back(&freed);
}

bool pool_is_inherited(const void *record) {
    return generation != 0 && chunk_of(record)->generation != generation;
}

/* Another thread may have been halfway through a change, so the child leaves the old chunks alone. */
static void start_afresh(void) {
    generation++;
    memset(pools, 0, sizeof pools);
    memset(claims, 0, sizeof claims);
    freed.records = 0;
}

AT_LOAD static void watch_for_forks(void) {
    process_at_fork(start_afresh);
}
