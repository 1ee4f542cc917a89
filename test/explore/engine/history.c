#include "engine/history.h"

#include <string.h>

#include "engine/report.h"

enum {
    WORDS = 1 << 10,
    CELLS = 1 << 14,
    CELL_SIZE = 8
};

/* For each thread, the latest of its moments that is known. A thread's moment ends when it releases. */
struct vector_clock {
    uint16_t of[MAX_THREADS];
};

/* An atomic word, or any other thing that history_touch is told of. */
struct word {
    const void *address;
    uint64_t schedule; /* The rest is left over from an earlier schedule unless this matches. */
    uint64_t fingerprint;
    struct vector_clock released;
};

/* Each thread's last read (0) and write (1) of eight bytes. */
struct cell {
    uintptr_t address;
    uint64_t schedule;
    struct vector_clock when[2];
    uint8_t bytes[2][MAX_THREADS];
};

static uint64_t schedule;
static struct vector_clock clocks[MAX_THREADS];
static uint64_t fingerprints[MAX_THREADS];
static struct word words[WORDS];
static struct cell cells[CELLS];
static const void *code_of[CELLS][2][MAX_THREADS]; /* Kept only in a replay. */

void history_begin(void) {
    schedule++;
    memset(clocks, 0, sizeof clocks);
    for (unsigned thread = 0; thread < MAX_THREADS; thread++) {
        clocks[thread].of[thread] = 1;
        fingerprints[thread] = thread;
    }
}

static size_t scatter(uintptr_t address) {
    return (size_t)(address * UINT64_C(0x9e3779b97f4a7c15) >> 40);
}

/* Races */

/* None is ever evicted, or a replay at other addresses might miss the race. */
static struct cell *cell_at(uintptr_t address) {
    for (size_t tried = 0, first = scatter(address); tried < CELLS; tried++) {
        struct cell *const cell = &cells[(first + tried) % CELLS];
        if (cell->schedule != schedule) *cell = (struct cell){.address = address, .schedule = schedule};
        if (cell->address == address) return cell;
    }
    machine_fail("the scenario touches too much memory");
}

static bool knows_all(const struct vector_clock *clock, const struct vector_clock *moments) {
    uint16_t unknown = 0;
    for (unsigned thread = 0; thread < MAX_THREADS; thread++)
        unknown |= moments->of[thread] > clock->of[thread];
    return !unknown;
}

static void check_against(unsigned thread, const struct cell *cell, uint8_t bytes, bool writes) {
    if (knows_all(&clocks[thread], &cell->when[writes])) return;
    for (unsigned other = 0; other < MAX_THREADS; other++) {
        if (cell->when[writes].of[other] <= clocks[thread].of[other] || !(cell->bytes[writes][other] & bytes))
            continue;
        report_code("the earlier access", code_of[cell - cells][writes][other]);
        machine_fail("data race with a %s by thread %u", writes ? "write" : "read", other);
    }
}

static void access_cell(unsigned thread, struct cell *cell, uint8_t bytes, bool writes, const void *code) {
    check_against(thread, cell, bytes, true);
    if (writes) check_against(thread, cell, bytes, false);

    const uint16_t now = clocks[thread].of[thread];
    if (cell->when[writes].of[thread] == now) bytes |= cell->bytes[writes][thread];
    cell->when[writes].of[thread] = now;
    cell->bytes[writes][thread] = bytes;
    if (report_narrates) code_of[cell - cells][writes][thread] = code;
}

void history_access(unsigned thread, const void *address, size_t size, bool writes, const void *code) {
    for (uintptr_t at = (uintptr_t)address, end = at + size; at < end;) {
        const size_t skipped = at % CELL_SIZE;
        const size_t count = end - at < CELL_SIZE - skipped ? end - at : CELL_SIZE - skipped;
        access_cell(thread, cell_at(at - skipped), (uint8_t)(((1U << count) - 1) << skipped), writes, code);
        at += count;
    }
}

/* Fingerprints */

static struct word *word_at(const void *address) {
    for (size_t tried = 0, first = scatter((uintptr_t)address); tried < WORDS; tried++) {
        struct word *const word = &words[(first + tried) % WORDS];
        if (word->schedule != schedule) *word = (struct word){.address = address, .schedule = schedule};
        if (word->address == address) return word;
    }
    machine_fail("the scenario uses too many atomic words");
}

void history_event(unsigned thread, uint64_t event) {
    fingerprints[thread] = fingerprint_mix(fingerprints[thread], event);
}

static void touch(unsigned thread, struct word *word, bool writes) {
    history_event(thread, word->fingerprint);
    if (writes) word->fingerprint = fingerprints[thread];
}

void history_touch(unsigned thread, const void *thing, bool writes) {
    touch(thread, word_at(thing), writes);
}

uint64_t history_fingerprint(unsigned thread) {
    return fingerprints[thread];
}

/* Ordering */

static void learn(struct vector_clock *restrict clock, const struct vector_clock *restrict more) {
    for (unsigned i = 0; i < MAX_THREADS; i++)
        clock->of[i] = clock->of[i] > more->of[i] ? clock->of[i] : more->of[i];
}

static void release_into(struct vector_clock *clock, unsigned thread) {
    learn(clock, &clocks[thread]);
    clocks[thread].of[thread]++;
}

void history_order(unsigned from, unsigned to) {
    release_into(&clocks[to], from);
    history_event(to, fingerprints[from]);
}

/* To the search for races it is a read, since only a plain write or a free can race with it. */
void history_atomic(unsigned thread, const struct atomic_step *step, bool wrote) {
    struct word *const word = word_at(step->word);
    touch(thread, word, wrote);
    const bool relaxed = step->order == __ATOMIC_RELAXED;
    if (step->verb == VERB_STORE)
        word->released = (struct vector_clock){0};
    else if (!relaxed && step->order != __ATOMIC_RELEASE)
        learn(&clocks[thread], &word->released);
    history_access(thread, step->word, step->size, false, NULL);
    if (wrote && !relaxed && step->order != __ATOMIC_ACQUIRE) release_into(&word->released, thread);
}
