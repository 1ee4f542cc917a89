/* Small records that one thread allocates and another frees. */
#ifndef PRECEDO_BASE_POOL_H
#define PRECEDO_BASE_POOL_H

#include <stdbool.h>
#include <stddef.h>

#define POOL_MAX_SIZE 320

/* The two share no lock, so a thread of low priority in one cannot hold up the other. */
enum pool_kind {
    POOL_ORDINARY,
    POOL_URGENT
};

/* Uninitialised memory on a cache line of its own, or NULL. */
void *pool_alloc(enum pool_kind kind, size_t size);

void pool_free(void *record);

/* A thread holds on to the records that it freed last, and so to their chunk. Call this before
 * a long sleep. */
void pool_flush(void);

/* Whether it was allocated before the fork that made this process. Such a record must not be freed. */
bool pool_is_inherited(const void *record);

#endif
