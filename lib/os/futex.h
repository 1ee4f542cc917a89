/* Sleeping until a word changes. Neither call orders memory. */
#ifndef PRECEDO_OS_FUTEX_H
#define PRECEDO_OS_FUTEX_H

#include "os/atomic.h"
#include "os/clock.h"

/* Sleeps if the word holds `expected`. False means that the deadline has passed; true may be spurious. */
bool futex_wait(const shared_u32 *word, uint32_t expected, instant deadline);

/* The same for a span of under a second, which spares reading the clock. A signal cuts it short. */
void futex_wait_briefly(const shared_u32 *word, uint32_t expected, int64_t span);

/* These use only the address, so the word may have been freed: whoever has it now wakes spuriously. */
void futex_wake_one(const shared_u32 *word);
void futex_wake_all(const shared_u32 *word);

/* The same, for a word in memory that processes share. */
bool futex_wait_shared(const shared_u32 *word, uint32_t expected, instant deadline);
void futex_wake_shared(const shared_u32 *word);

/* The kernel compares 32 bits, so a wide word is waited on by its low half. */
static inline const shared_u32 *futex_low_half(const shared_u64 *word) {
    return (const shared_u32 *)(const void *)word + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

#endif
