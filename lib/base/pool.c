/* A pool holds records of one size in aligned chunks. A chunk is cut into pages of 64 records, each with a
 * mask of those in use. A thread claims all that is free in a page at once, and hands it out in address
 * order, which lets the prefetcher follow a queue of jobs. A free clears one bit, and takes the pool's lock
 * only if that leaves the page half free (worth offering again) or empty (the chunk may go back to the
 * kernel). */
#include "base/pool.h"

#include <assert.h>
#include <ck_queue.h>
#include <stdalign.h>
#include <string.h>

#include "base/lock.h"
#include "os/pages.h"
#include "os/thread.h"

enum {
    RECORDS_PER_PAGE = 64,
    WORTH_OFFERING = RECORDS_PER_PAGE / 2,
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

    /* Any thread clears bits with RELEASE, which pairs with the ACQUIRE of whoever claims or unmaps the page.
     */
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

/* Records that one thread has claimed and not yet handed out. */
struct claim {
    char *page;
    uint64_t unused;
};

static struct pool pools[POOLS];
static unsigned
    generation; /* How many forks lie behind this process. Changes only while it has one thread. */
static THREAD_LOCAL struct claim claims[POOLS];

static struct chunk *chunk_of(const void *record) {
    return (struct chunk *)((uintptr_t)record & ~(uintptr_t)(HUGE_PAGE - 1));
}

static unsigned count_free(uint64_t used) {
    return (unsigned)__builtin_popcountll(~used);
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

__attribute__((noinline)) static void free_under_lock(struct chunk *chunk, unsigned page, uint64_t records) {
    struct pool *const pool = chunk->pool;
    lock_acquire(&pool->lock);
    const uint64_t before = u64_add(&chunk->pages[page].used, -records, ACQ_REL);
    const uint64_t after = before - records;
    if (count_free(before) < WORTH_OFFERING && count_free(after) >= WORTH_OFFERING) offer_page(chunk, page);
    struct chunk *const surplus = !after && --chunk->pages_in_use == 0 ? retire_if_surplus(chunk) : NULL;
    lock_release(&pool->lock);
    if (surplus) pages_unmap(surplus, HUGE_PAGE);
}

static unsigned index_in_chunk(const struct chunk *chunk, const void *record) {
    return (uint32_t)((const char *)record - chunk->records) / chunk->record_size;
}

static void return_claims(void) {
    for (struct claim *claim = claims; claim < claims + POOLS; claim++) {
        if (!claim->unused) continue;
        struct chunk *const chunk = chunk_of(claim->page);
        free_under_lock(chunk, index_in_chunk(chunk, claim->page) / RECORDS_PER_PAGE, claim->unused);
        claim->unused = 0;
    }
}

__attribute__((noinline)) static bool claim_page(struct pool *pool, uint32_t record_size,
                                                 struct claim *claim) {
    if (!thread_at_exit(return_claims)) return false;
    lock_acquire(&pool->lock);
    const bool found = !CK_LIST_EMPTY(&pool->offering) || add_chunk(pool, record_size);
    if (found) {
        struct chunk *const chunk = CK_LIST_FIRST(&pool->offering);
        const unsigned page = take_offered_page(chunk);
        const uint64_t used = u64_swap(&chunk->pages[page].used, UINT64_MAX, ACQUIRE);
        if (!used) chunk->pages_in_use++;
        if (pool->spare == chunk) pool->spare = NULL;
        *claim = (struct claim){chunk->records + (size_t)page * RECORDS_PER_PAGE * record_size, ~used};
    }
    lock_release(&pool->lock);
    return found;
}

void *pool_alloc(enum pool_kind kind, size_t size) {
    assert(size > 0 && size <= POOL_MAX_SIZE);
    const size_t lines = (size + CACHE_LINE - 1) / CACHE_LINE;
    const size_t which = (size_t)kind * SIZES + lines - 1;
    struct claim *const claim = &claims[which];
    if (!claim->unused && !claim_page(&pools[which], (uint32_t)(lines * CACHE_LINE), claim)) return NULL;

    char *const record = claim->page + (size_t)__builtin_ctzll(claim->unused) * lines * CACHE_LINE;
    claim->unused &= claim->unused - 1;
    return record;
}

void pool_free(void *record) {
    struct chunk *const chunk = chunk_of(record);
    const unsigned index = index_in_chunk(chunk, record);
    const unsigned page = index / RECORDS_PER_PAGE;
    const uint64_t bit = UINT64_C(1) << index % RECORDS_PER_PAGE;

    uint64_t used = u64_load(&chunk->pages[page].used, RELAXED);
    do {
        assert(used & bit);
        if (used == bit || count_free(used) + 1 == WORTH_OFFERING) {
            free_under_lock(chunk, page, bit);
            return;
        }
    } while (!u64_cas(&chunk->pages[page].used, &used, used - bit, RELEASE));
}

bool pool_is_inherited(const void *record) {
    return generation != 0 && chunk_of(record)->generation != generation;
}

/* Another thread may have been halfway through a change, so the child leaves the old chunks alone. */
static void start_afresh(void) {
    generation++;
    memset(pools, 0, sizeof pools);
    memset(claims, 0, sizeof claims);
}

AT_LOAD static void watch_for_forks(void) {
    process_at_fork(start_afresh);
}
