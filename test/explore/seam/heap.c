#include "heap.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/pool.h"
#include "core/executor.h"
#include "machine.h"
#include "os/pages.h"

/* The library's calls are renamed to these as it is compiled, and the pool's as it is linked. */
void *heap_malloc(size_t size);
void *heap_calloc(size_t count, size_t size);
void *heap_realloc(void *old, size_t size);
void *heap_aligned_alloc(size_t alignment, size_t size);
char *heap_strdup(const char *text);
__attribute__((format(printf, 2, 0))) int heap_vasprintf(char **text, const char *format, va_list values);
void heap_free(void *address);
void *heap_pool_alloc(enum pool_kind kind, size_t size) __asm__("__wrap_pool_alloc");
void heap_pool_free(void *record) __asm__("__wrap_pool_free");
bool heap_pool_is_inherited(const void *record) __asm__("__wrap_pool_is_inherited");

enum {
    ARENA_SIZE = 8 << 20,
    MAX_BLOCKS = 1024,
    GARBAGE = 0xa5
};

enum source {
    FROM_MALLOC,
    FROM_POOL,
    FROM_KERNEL
};

enum line_state {
    LINE_UNUSED,
    LINE_LIVE,
    LINE_FREED
};

struct block {
    char *start;
    size_t size;
    enum source source;
    bool live;
};

static char *arena;
static size_t used;
static unsigned char lines[ARENA_SIZE / CACHE_LINE]; /* A line_state each. */
static struct block blocks[MAX_BLOCKS];
static size_t block_count;

void heap_reset(void) {
    if (!arena) arena = aligned_alloc(HUGE_PAGE, ARENA_SIZE);
    if (!arena) machine_fail("no memory for the heap");
    memset(lines, LINE_UNUSED, used / CACHE_LINE + 1);
    used = block_count = 0;
}

static void mark(const struct block *block, enum line_state state) {
    memset(&lines[(block->start - arena) / CACHE_LINE], (int)state,
           (block->size + CACHE_LINE - 1) / CACHE_LINE);
}

/* An unused line lies between any two blocks. */
static void *allocate(enum source source, size_t size, size_t alignment, int filling) {
    const size_t offset = (used + CACHE_LINE + alignment - 1) / alignment * alignment;
    if (block_count == MAX_BLOCKS || offset + size >= ARENA_SIZE) machine_fail("the scenario's heap is full");
    used = offset + size;
    struct block *const block = &blocks[block_count++];
    *block = (struct block){arena + offset, size, source, .live = true};
    mark(block, LINE_LIVE);
    return memset(block->start, filling, size);
}

static struct block *live_block_at(const void *address, enum source source) {
    for (size_t i = block_count; i-- > 0;) {
        if (blocks[i].start != address || blocks[i].source != source) continue;
        if (!blocks[i].live) machine_fail("double free of %zu bytes", blocks[i].size);
        return &blocks[i];
    }
    machine_fail("bad free");
}

/* A free counts as a write, so that it races with any use that is not ordered before it. */
static void release(const void *address, enum source source, const void *code) {
    enum {
        WATCHED_BYTES = 512
    };
    struct block *const block = live_block_at(address, source);
    machine_access(address, block->size < WATCHED_BYTES ? block->size : WATCHED_BYTES, true, code);
    block->live = false;
    mark(block, LINE_FREED);
}

void heap_check(const void *address, size_t size) {
    const size_t offset = (uintptr_t)address - (uintptr_t)arena;
    if (offset >= ARENA_SIZE || !size) return;
    if (lines[offset / CACHE_LINE] == LINE_FREED) machine_fail("use after free");
    if (lines[(offset + size - 1) / CACHE_LINE] != LINE_LIVE) machine_fail("access outside any block");
}

static bool is_chunk(const struct block *block) {
    return block->source == FROM_KERNEL && block->size == HUGE_PAGE;
}

void heap_check_leaks(void) {
    for (const struct block *block = blocks; block < blocks + block_count; block++)
        if (block->live && block->size != sizeof(precedo_executor) && !is_chunk(block))
            machine_fail("leak of %zu bytes", block->size);
}

size_t heap_chunks(void) {
    size_t count = 0;
    for (size_t i = 0; i < block_count; i++) count += blocks[i].live && is_chunk(&blocks[i]);
    return count;
}

/* libc */

void *heap_malloc(size_t size) {
    return allocate(FROM_MALLOC, size, CACHE_LINE, GARBAGE);
}

void *heap_calloc(size_t count, size_t size) {
    return allocate(FROM_MALLOC, count * size, CACHE_LINE, 0);
}

void *heap_aligned_alloc(size_t alignment, size_t size) {
    return allocate(FROM_MALLOC, size, alignment > CACHE_LINE ? alignment : CACHE_LINE, GARBAGE);
}

void *heap_realloc(void *old, size_t size) {
    void *const moved = heap_malloc(size);
    if (!old) return moved;
    const size_t old_size = live_block_at(old, FROM_MALLOC)->size;
    memcpy(moved, old, old_size < size ? old_size : size);
    heap_free(old);
    return moved;
}

char *heap_strdup(const char *text) {
    const size_t size = strlen(text) + 1;
    return memcpy(heap_malloc(size), text, size);
}

int heap_vasprintf(char **text, const char *format, va_list values) {
    char buffer[256];
    vsnprintf(buffer, sizeof buffer, format, values);
    *text = heap_strdup(buffer);
    return (int)strlen(buffer);
}

void heap_free(void *address) {
    if (address) release(address, FROM_MALLOC, __builtin_return_address(0));
}

/* base/pool.h */

void *heap_pool_alloc(enum pool_kind kind, size_t size) {
    (void)kind;
    return allocate(FROM_POOL, size, CACHE_LINE, GARBAGE);
}

void heap_pool_free(void *record) {
    release(record, FROM_POOL, __builtin_return_address(0));
}

bool heap_pool_is_inherited(const void *record) {
    heap_check(record, 1);
    return false;
}

/* os/pages.h */

void *pages_map(size_t size) {
    return allocate(FROM_KERNEL, size, size % HUGE_PAGE == 0 ? HUGE_PAGE : CACHE_LINE, 0);
}

void pages_expect_use(void *pages, size_t size) {
    heap_check(pages, size);
}

void pages_fault_in(void *start, size_t size) {
    heap_check(start, size);
}

void pages_unmap(void *pages, size_t size) {
    if (live_block_at(pages, FROM_KERNEL)->size != size) machine_fail("unmapped with the wrong size");
    release(pages, FROM_KERNEL, __builtin_return_address(0));
}
