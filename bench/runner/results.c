#include "results.h"

#include "support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const bench_suite *const suites[] = {
#define BENCH_SUITE(name) &name##_suite,
#include "suites.inc"
#undef BENCH_SUITE
    NULL,
};

static const char *const outcome_names[] = {
    [NOT_RUN] = "",        [MEASURED] = "measured", [NOT_OFFERED] = "-", [NOT_INSTALLED] = "skipped",
    [CUT_OFF] = "cut off", [FAILED] = "FAILED",
};

const char *outcome_name(outcome value) {
    return outcome_names[value];
}

void cell_add(cell *self, double sample) {
    size_t place = self->rounds++;
    for (; place > 0 && self->samples[place - 1] > sample; place--)
        self->samples[place] = self->samples[place - 1];
    self->samples[place] = sample;
    self->outcome = MEASURED;
}

double cell_median(const cell *self) {
    return (self->samples[(self->rounds - 1) / 2] + self->samples[self->rounds / 2]) / 2;
}

double cell_spread(const cell *self) {
    const double median = cell_median(self);
    return median > 0 ? (self->samples[self->rounds - 1] - self->samples[0]) / 2 / median : 0;
}

const char *row_figure(const bench_row *row) {
    return row->figure ? row->figure : "ns";
}

const char *row_unit(const bench_row *row) {
    return row->unit ? row->unit : row_figure(row);
}

cell *line_find(const line *self, const char *contender) {
    for (size_t i = 0; i < self->width; i++)
        if (strcmp(self->cells[i].contender->name, contender) == 0) return &self->cells[i];
    return NULL;
}

bool line_was_run(const line *self) {
    for (size_t i = 0; i < self->width; i++)
        if (self->cells[i].outcome != NOT_RUN) return true;
    return false;
}

bool line_is_wanted(const line *self) {
    for (size_t i = 0; i < self->width; i++)
        if (self->cells[i].wanted) return true;
    return false;
}

static line line_create(const bench_suite *suite, const bench_row *row) {
    line self = {.suite = suite, .row = row};
    while (suite->contenders[self.width].name) self.width++;
    self.cells = resize(NULL, self.width, sizeof *self.cells);
    for (size_t i = 0; i < self.width; i++) self.cells[i] = (cell){.contender = &suite->contenders[i]};
    return self;
}

results results_create(void) {
    results all = {0};
    for (const bench_suite *const *suite = suites; *suite; suite++) {
        for (const bench_row *row = (*suite)->rows; row->name; row++) {
            if (results_find(&all, row->name)) die("two rows are named %s", row->name);
            all.lines = resize(all.lines, all.count + 1, sizeof *all.lines);
            all.lines[all.count++] = line_create(*suite, row);
        }
    }
    return all;
}

void results_destroy(results *all) {
    for (size_t i = 0; i < all->count; i++) free(all->lines[i].cells);
    free(all->lines);
}

results results_of_suite(const results *all, size_t first) {
    results part = {.lines = &all->lines[first]};
    while (first + part.count < all->count && part.lines[part.count].suite == part.lines[0].suite)
        part.count++;
    return part;
}

line *results_find(const results *all, const char *row) {
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->lines[i].row->name, row) == 0) return &all->lines[i];
    return NULL;
}

/* The file has a line for each cell that was run: row, contender, outcome and samples, with tabs between. */
static void save_cell(FILE *file, const line *owner, const cell *saved) {
    put(file, "%s\t%s\t%s", owner->row->name, saved->contender->name, outcome_name(saved->outcome));
    for (size_t i = 0; saved->outcome == MEASURED && i < saved->rounds; i++)
        put(file, "\t%.6g", saved->samples[i]);
    put(file, "\n");
}

void results_save(const results *all, const char *path) {
    FILE *file = open_file(path, "we");
    for (const line *owner = all->lines; owner < all->lines + all->count; owner++)
        for (size_t i = 0; i < owner->width; i++)
            if (owner->cells[i].outcome != NOT_RUN) save_cell(file, owner, &owner->cells[i]);
    close_file(file, path);
}

/* Rows and contenders that no longer exist are dropped. */
static void merge_cell(results *all, char *record) {
    const char *row = strsep(&record, "\t");
    const char *contender = strsep(&record, "\t");
    const char *ending = strsep(&record, "\t\n");
    const line *owner = ending ? results_find(all, row) : NULL;
    cell *merged = owner && !line_is_wanted(owner) ? line_find(owner, contender) : NULL;
    if (!merged) return;
    for (outcome known = NOT_OFFERED; known <= FAILED; known++)
        if (strcmp(ending, outcome_name(known)) == 0) merged->outcome = known;
    while (record && *record && merged->rounds < MAX_ROUNDS)
        cell_add(merged, strtod(strsep(&record, "\t\n"), NULL));
}

void results_merge(results *all, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file && errno == ENOENT) return;
    if (!file) die("cannot read %s", path);
    char record[1024];
    while (fgets(record, sizeof record, file)) merge_cell(all, record);
    close_file(file, path);
}
