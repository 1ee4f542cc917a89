/* The machine that the library runs on in place of a real one. There are two: the explorer, in engine/, and
 * Relacy, in test/weak. Each also supplies os/futex.h, os/clock.h, thread_start and thread_join.
 * All threads share one real thread, and take turns only inside these calls. */
#ifndef PRECEDO_TEST_MACHINE_H
#define PRECEDO_TEST_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_THREADS = 8
};

enum atomic_verb {
    VERB_LOAD,
    VERB_STORE,
    VERB_SWAP,
    VERB_ADD,
    VERB_CAS
};

struct atomic_step {
    enum atomic_verb verb;
    int order; /* One of the __ATOMIC_ constants. */
    const void *word;
    size_t size;
    uint64_t operand;
    uint64_t expected;
};

/* Returns the value that it found. */
uint64_t machine_atomic(const struct atomic_step *step);

/* One of the fences from which libck builds an ordering, or either side of the one in os/fence.h. */
void machine_fence(int order);

#define ASYMMETRIC_FENCE (-1)

/* The ordering to use where the source asks for `order`. */
int machine_ordering(const char *file, const char *function, const char *operation, const char *word,
                     int order);

/* A plain read or write, made by the instruction before `code`. */
void machine_access(const void *address, size_t size, bool writes, const void *code);

/* A use of a scenario's own records, which orders no memory but does tell two schedules apart. */
void machine_note(bool writes);

/* Whether to vary the schedule from here on. It starts off, so that setting up costs one schedule. */
void machine_explore(bool on);

/* Returns once every other thread is asleep or has ended. */
void machine_settle(void);

__attribute__((noreturn, format(printf, 1, 2))) void machine_fail(const char *format, ...);

/* For machines: the memory behind a word holds its newest value. */

static inline uint64_t word_read(const void *word, size_t size) {
    return size == sizeof(uint32_t) ? __atomic_load_n((const uint32_t *)word, __ATOMIC_RELAXED)
                                    : __atomic_load_n((const uint64_t *)word, __ATOMIC_RELAXED);
}

/* Returns whether the step writes, given that it found `old`. */
static inline bool word_update(const struct atomic_step *step, uint64_t old) {
    if (step->verb == VERB_LOAD || (step->verb == VERB_CAS && old != step->expected)) return false;
    const uint64_t value = step->verb == VERB_ADD ? old + step->operand : step->operand;
    if (step->size == sizeof(uint32_t))
        __atomic_store_n((uint32_t *)step->word, (uint32_t)value, __ATOMIC_RELAXED);
    else
        __atomic_store_n((uint64_t *)step->word, value, __ATOMIC_RELAXED);
    return true;
}

#endif
