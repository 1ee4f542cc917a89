/* The lock, and the real pool, which every other scenario replaces with a checking heap. */
#include "base/lock.h"
#include "base/pool.h"
#include "heap.h"
#include "probe.h"

struct guarded {
    struct lock lock;
    int count;
};

static void *thread_count_twice(void *arg) {
    struct guarded *const guarded = arg;
    for (int i = 0; i < 2; i++) {
        lock_acquire(&guarded->lock);
        data_write(&guarded->count, data_read(&guarded->count) + 1);
        lock_release(&guarded->lock);
    }
    return NULL;
}

SCENARIO(lock, three_threads, SMALL) {
    struct guarded guarded = {0};
    machine_explore(true);
    const thread_handle one = spawn(thread_count_twice, &guarded);
    const thread_handle another = spawn(thread_count_twice, &guarded);
    thread_count_twice(&guarded);
    thread_join(one);
    thread_join(another);
    CHECK(guarded.count == 6);
}

void *real_pool_alloc(enum pool_kind kind, size_t size) __asm__("__real_pool_alloc");
void real_pool_free(void *record) __asm__("__real_pool_free");

enum {
    PAGE = 64 /* Records. At the largest size, the seam's small chunks hold one page each. */
};

struct records {
    int *at[2 * PAGE];
    int count;
    int mark;
};

static void allocate(struct records *records, int count) {
    while (records->count < count) {
        int *const record = records->at[records->count++] = real_pool_alloc(POOL_ORDINARY, POOL_MAX_SIZE);
        data_write(record, records->mark);
    }
}

/* A record that was handed out twice has lost its mark, or is written in a race. */
static void free_down_to(struct records *records, int count) {
    while (records->count > count) {
        int *const record = records->at[--records->count];
        CHECK(data_read(record) == records->mark);
        real_pool_free(record);
    }
    pool_flush();
}

static void *thread_free_all(void *records) {
    free_down_to(records, 0);
    return NULL;
}

static void *thread_allocate_and_free(void *records) {
    allocate(records, 2);
    return thread_free_all(records);
}

/* Moves the last of one thread's records to another. */
static struct records split_off(struct records *records, int count) {
    struct records part = {.mark = records->mark};
    while (part.count < count) part.at[part.count++] = records->at[--records->count];
    return part;
}

/* Two frees take the page past half free, which must offer it once, as a third thread comes to claim one. */
SCENARIO(pool, offer_against_claim, SMALL) {
    struct records mine = {.mark = 1};
    struct records newcomers = {.mark = 2};
    allocate(&mine, PAGE);
    free_down_to(&mine, PAGE / 2 + 2);
    struct records theirs = split_off(&mine, 2);
    machine_explore(true);
    const thread_handle freer = spawn(thread_free_all, &theirs);
    const thread_handle claimer = spawn(thread_allocate_and_free, &newcomers);
    free_down_to(&mine, mine.count - 1);
    thread_join(freer);
    thread_join(claimer);
    machine_explore(false);
    free_down_to(&mine, 0);
    CHECK(heap_chunks() == 1);
}

/* With a spare chunk in hand, the last free unmaps this one, unless a claim comes first. */
SCENARIO(pool, unmap_against_free_and_claim, SMALL) {
    struct records mine = {.mark = 1};
    struct records newcomers = {.mark = 2};
    allocate(&mine, 2 * PAGE);
    free_down_to(&mine, 2);
    struct records theirs = split_off(&mine, 1);
    machine_explore(true);
    const thread_handle freer = spawn(thread_free_all, &theirs);
    const thread_handle claimer = spawn(thread_allocate_and_free, &newcomers);
    free_down_to(&mine, 0);
    thread_join(freer);
    thread_join(claimer);
    CHECK(heap_chunks() == 1);
}
