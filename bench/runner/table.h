/* A suite's results as a Markdown table, padded so that it also reads well in a terminal. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include "results.h"

#include <stdio.h>

typedef enum table_style {
    TABLE_NAMES,  /* rows by their command-line names alone */
    TABLE_TITLES, /* rows described in words too */
} table_style;

/* Leaves out the lines and the contenders that were not run, and writes nothing if none was. */
void table_write(FILE *out, const results *all, const results *suite, table_style style);

#endif
