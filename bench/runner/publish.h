/* Keeps the manual's figures, table and chart in step. */
#ifndef BENCH_PUBLISH_H
#define BENCH_PUBLISH_H

#include "results.h"

/* Merges this run into performance.tsv in `directory`, then remakes from it performance.svg and the marked
 * part of performance.md. */
void publish(results *all, const char *directory);

#endif
