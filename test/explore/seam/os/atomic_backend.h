/* The real backend, with the machine in the place of libck's instructions. */
#ifndef PRECEDO_TEST_SEAM_ATOMIC_BACKEND_H
#define PRECEDO_TEST_SEAM_ATOMIC_BACKEND_H

#include <ck_pr.h>

#include "machine.h"

#define ck_pr_fence_release() machine_fence(__ATOMIC_RELEASE)
#define ck_pr_fence_acquire() machine_fence(__ATOMIC_ACQUIRE)
#define ck_pr_fence_atomic_load() machine_fence(__ATOMIC_SEQ_CST)

#include "lib/os/atomic_backend.h"

#undef RAW_LOAD
#undef RAW_STORE
#undef RAW_SWAP
#undef RAW_ADD
#undef RAW_CAS

uint64_t seam_step(enum atomic_verb verb, const void *word, size_t size, uint64_t operand, int order);
bool seam_cas(const void *word, size_t size, void *expected, uint64_t value, int order);

#define TO_BITS_32(value) (value)
#define TO_BITS_64(value) (value)
#define TO_BITS_ptr(value) ((uintptr_t)(value))
#define FROM_BITS_32(bits) ((uint32_t)(bits))
#define FROM_BITS_64(bits) (bits)
#define FROM_BITS_ptr(bits) ((void *)(uintptr_t)(bits))

#define RAW_STEP(verb, type, word, operand, order)                                                           \
    FROM_BITS_##type(seam_step(verb, word, sizeof *(word), TO_BITS_##type(operand), (int)(order)))

#define RAW_LOAD(type, word, order) RAW_STEP(VERB_LOAD, type, word, 0, order)
#define RAW_STORE(type, word, value, order) (void)RAW_STEP(VERB_STORE, type, word, value, order)
#define RAW_SWAP(type, word, value, order) RAW_STEP(VERB_SWAP, type, word, value, order)
#define RAW_ADD(type, word, amount, order) RAW_STEP(VERB_ADD, type, word, amount, order)
#define RAW_CAS(type, word, expected, value, order)                                                          \
    seam_cas(word, sizeof *(word), expected, TO_BITS_##type(value), (int)(order))

#endif
