/* The figures of every suite, as one table in memory and as a file. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "suite.h"

#include <stddef.h>

enum {
    MAX_ROUNDS = 31
};

typedef enum outcome {
    NOT_RUN,
    MEASURED,
    NOT_OFFERED,
    NOT_INSTALLED,
    CUT_OFF,
    FAILED,
} outcome;

/* One contender on one row. */
typedef struct cell {
    const bench_contender *contender;
    bool wanted;   /* in this run */
    bool run_once; /* too slow to repeat */
    outcome outcome;
    size_t rounds;
    double samples[MAX_ROUNDS]; /* ascending */
} cell;

/* One row, with a cell for each contender of its suite. */
typedef struct line {
    const bench_suite *suite;
    const bench_row *row;
    cell *cells;
    size_t width;
} line;

/* Lines of one suite are adjacent. */
typedef struct results {
    line *lines;
    size_t count;
} results;

/* A line for every row of every suite, with nothing run. */
results results_create(void);
void results_destroy(results *all);
/* The lines of the suite that starts at index `first`, still owned by `all`. */
results results_of_suite(const results *all, size_t first);
line *results_find(const results *all, const char *row);

void results_save(const results *all, const char *path);
/* Fills in from a saved file, if there is one, the lines on which nothing was wanted. */
void results_merge(results *all, const char *path);

cell *line_find(const line *self, const char *contender);
bool line_was_run(const line *self);
bool line_is_wanted(const line *self);
const char *row_figure(const bench_row *row);
const char *row_unit(const bench_row *row);

void cell_add(cell *self, double sample);
double cell_median(const cell *self);
/* Half the range of the samples, as a share of their median. */
double cell_spread(const cell *self);
const char *outcome_name(outcome value);

#endif
