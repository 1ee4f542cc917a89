/* What has happened before what in this schedule, by the orderings that the source states.
 * It finds data races, and gives each thread a fingerprint of all that it could have learnt. */
#ifndef PRECEDO_TEST_HISTORY_H
#define PRECEDO_TEST_HISTORY_H

#include "machine.h"

void history_begin(void);

/* All that `from` has done happens before whatever `to` does next. */
void history_order(unsigned from, unsigned to);

/* An atomic step, which wrote or only read. */
void history_atomic(unsigned thread, const struct atomic_step *step, bool wrote);

/* A plain access. It fails the schedule if it races with an earlier one. */
void history_access(unsigned thread, const void *address, size_t size, bool writes, const void *code);

/* A use of something shared that orders no memory, such as the clock or a futex. */
void history_touch(unsigned thread, const void *thing, bool writes);

/* Something that only this thread experiences. */
void history_event(unsigned thread, uint64_t event);

/* Equal in two schedules that differ only in the order of steps that do not conflict. */
uint64_t history_fingerprint(unsigned thread);

static inline uint64_t fingerprint_mix(uint64_t fingerprint, uint64_t more) {
    const uint64_t bits = (fingerprint ^ fingerprint >> 31) * UINT64_C(0x9e3779b97f4a7c15) + more + 1;
    return (bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
}

#endif
