/* What atomic.h is made of: libck's operations, which are relaxed, between libck's fences.
 * ThreadSanitizer can see neither, so under it the compiler's builtins stand in, with the same orderings. */
#ifndef PRECEDO_OS_ATOMIC_BACKEND_H
#define PRECEDO_OS_ATOMIC_BACKEND_H

#include <ck_pr.h>

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define UNDER_THREAD_SANITIZER
#endif
#endif

#if defined(__SANITIZE_THREAD__) || defined(UNDER_THREAD_SANITIZER)

#define RAW_LOAD(type, word, order) __atomic_load_n(word, (int)(order))
#define RAW_STORE(type, word, value, order) __atomic_store_n(word, value, (int)(order))
#define RAW_SWAP(type, word, value, order) __atomic_exchange_n(word, value, (int)(order))
#define RAW_ADD(type, word, amount, order) __atomic_fetch_add(word, amount, (int)(order))
#define RAW_CAS(type, word, expected, value, order)                                                          \
    __atomic_compare_exchange_n(word, expected, value, false, (int)(order), (int)AS_A_LOAD(order))
#define AS_A_LOAD(order) ((order) == ACQ_REL ? ACQUIRE : (order) == RELEASE ? RELAXED : (order))

#else

#define RAW_LOAD(type, word, order) ck_pr_load_##type(word)
#define RAW_STORE(type, word, value, order) ck_pr_store_##type(word, value)
#define RAW_SWAP(type, word, value, order) ck_pr_fas_##type(word, value)
#define RAW_ADD(type, word, amount, order) ck_pr_faa_##type(word, amount)
#define RAW_CAS(type, word, expected, value, order)                                                          \
    ck_pr_cas_##type##_value(word, *(expected), value, expected)

#endif

ATOMIC_OPERATION void fence_before_write(ordering order) {
    if (order != RELAXED && order != ACQUIRE) ck_pr_fence_release();
}

ATOMIC_OPERATION void fence_after_load(ordering order) {
    if (order != RELAXED && order != RELEASE) ck_pr_fence_acquire();
}

ATOMIC_OPERATION void fence_after_update(ordering order) {
    fence_after_load(order);
    if (order == SEQ_CST) ck_pr_fence_atomic_load();
}

#endif
