#include "race.h"

#include "launch.h"
#include "support.h"

#include <string.h>
#include <unistd.h>

/* A peer that takes longer than this for one run is not run again. */
#define LONG_RUN_SECONDS 5.0

static bool share_runs(const bench_row *a, const bench_row *b) {
    return strcmp(a->workload, b->workload) == 0 && a->cpus == b->cpus;
}

static void record(const line *owner, cell *entry, const run *result) {
    double value = 0;
    if (result->outcome != MEASURED) {
        entry->outcome = result->outcome;
    } else if (run_figure(result, row_figure(owner->row), &value)) {
        cell_add(entry, value);
    } else {
        entry->outcome = NOT_OFFERED;
    }
}

static bool is_due(const line *owner, const cell *entry, unsigned round) {
    if (!entry->wanted || entry->run_once || (owner->row->rounds && round >= owner->row->rounds))
        return false;
    return entry->rounds == round && (entry->outcome == NOT_RUN || entry->outcome == MEASURED);
}

/* Runs one contender on the suite's line `first`, and gives the figures to each line that shares the run. */
static void run_cell(const results *suite, const line *first, size_t column, unsigned round, unsigned cpus) {
    const bench_contender *contender = first->cells[column].contender;
    const bool watched = isatty(STDERR_FILENO);
    if (watched) put(stderr, "%s, round %u: %s", first->row->name, round + 1, contender->name);
    const run result = launch(contender, first->row, cpus);
    if (watched) put(stderr, "\r\033[K");
    for (const line *owner = first; owner < suite->lines + suite->count; owner++) {
        cell *entry = &owner->cells[column];
        if (!share_runs(first->row, owner->row) || !is_due(owner, entry, round)) continue;
        record(owner, entry, &result);
        entry->run_once = contender->role == BENCH_PEER && result.seconds > LONG_RUN_SECONDS;
    }
}

/* Each round starts with a different contender, so that none always goes first. */
void race(const results *suite, unsigned rounds, unsigned cpus) {
    for (unsigned round = 0; round < rounds; round++) {
        for (const line *owner = suite->lines; owner < suite->lines + suite->count; owner++) {
            for (size_t turn = 0; turn < owner->width; turn++) {
                const size_t column = (turn + round) % owner->width;
                if (is_due(owner, &owner->cells[column], round)) run_cell(suite, owner, column, round, cpus);
            }
        }
    }
}
