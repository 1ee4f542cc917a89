/* Words that threads share without a lock. Each operation states its ordering, with C11's meaning. */
#ifndef PRECEDO_OS_ATOMIC_H
#define PRECEDO_OS_ATOMIC_H

#include <stdbool.h>
#include <stdint.h>

#define CACHE_LINE 64

typedef enum ordering {
    RELAXED = __ATOMIC_RELAXED,
    ACQUIRE = __ATOMIC_ACQUIRE,
    RELEASE = __ATOMIC_RELEASE,
    ACQ_REL = __ATOMIC_ACQ_REL,
    SEQ_CST = __ATOMIC_SEQ_CST /* Not for stores: swap instead, which is cheaper than a store and a fence. */
} ordering;

typedef struct shared_u32 {
    uint32_t value;
} shared_u32;

typedef struct shared_u64 {
    uint64_t value;
} shared_u64;

typedef struct shared_ptr {
    void *value;
} shared_ptr;

#define ATOMIC_OPERATION static inline __attribute__((always_inline, unused))

#include "os/atomic_backend.h"

/* A swap and an add return the old value. A failed CAS leaves what it saw in *expected, and orders
 * as a load. */

ATOMIC_OPERATION uint32_t u32_load(const shared_u32 *word, ordering order) {
    const uint32_t seen = RAW_LOAD(32, &word->value, order);
    fence_after_load(order);
    return seen;
}

ATOMIC_OPERATION void u32_store(shared_u32 *word, uint32_t value, ordering order) {
    fence_before_write(order);
    RAW_STORE(32, &word->value, value, order);
}

ATOMIC_OPERATION uint32_t u32_swap(shared_u32 *word, uint32_t value, ordering order) {
    fence_before_write(order);
    const uint32_t old = RAW_SWAP(32, &word->value, value, order);
    fence_after_update(order);
    return old;
}

ATOMIC_OPERATION uint32_t u32_add(shared_u32 *word, uint32_t amount, ordering order) {
    fence_before_write(order);
    const uint32_t old = RAW_ADD(32, &word->value, amount, order);
    fence_after_update(order);
    return old;
}

ATOMIC_OPERATION bool u32_cas(shared_u32 *word, uint32_t *expected, uint32_t value, ordering order) {
    fence_before_write(order);
    const bool swapped = RAW_CAS(32, &word->value, expected, value, order);
    fence_after_update(order);
    return swapped;
}

ATOMIC_OPERATION uint64_t u64_load(const shared_u64 *word, ordering order) {
    const uint64_t seen = RAW_LOAD(64, &word->value, order);
    fence_after_load(order);
    return seen;
}

ATOMIC_OPERATION void u64_store(shared_u64 *word, uint64_t value, ordering order) {
    fence_before_write(order);
    RAW_STORE(64, &word->value, value, order);
}

ATOMIC_OPERATION uint64_t u64_swap(shared_u64 *word, uint64_t value, ordering order) {
    fence_before_write(order);
    const uint64_t old = RAW_SWAP(64, &word->value, value, order);
    fence_after_update(order);
    return old;
}

ATOMIC_OPERATION uint64_t u64_add(shared_u64 *word, uint64_t amount, ordering order) {
    fence_before_write(order);
    const uint64_t old = RAW_ADD(64, &word->value, amount, order);
    fence_after_update(order);
    return old;
}

ATOMIC_OPERATION bool u64_cas(shared_u64 *word, uint64_t *expected, uint64_t value, ordering order) {
    fence_before_write(order);
    const bool swapped = RAW_CAS(64, &word->value, expected, value, order);
    fence_after_update(order);
    return swapped;
}

ATOMIC_OPERATION void *ptr_load(const shared_ptr *word, ordering order) {
    void *const seen = RAW_LOAD(ptr, &word->value, order);
    fence_after_load(order);
    return seen;
}

ATOMIC_OPERATION void ptr_store(shared_ptr *word, void *value, ordering order) {
    fence_before_write(order);
    RAW_STORE(ptr, &word->value, value, order);
}

ATOMIC_OPERATION void *ptr_swap(shared_ptr *word, void *value, ordering order) {
    fence_before_write(order);
    void *const old = RAW_SWAP(ptr, &word->value, value, order);
    fence_after_update(order);
    return old;
}

ATOMIC_OPERATION bool ptr_cas(shared_ptr *word, void **expected, void *value, ordering order) {
    fence_before_write(order);
    const bool swapped = RAW_CAS(ptr, &word->value, expected, value, order);
    fence_after_update(order);
    return swapped;
}

#endif
