/* An SVG bar chart of Precedo's ratio to the fastest peer, on each row that has one and a target. */
#ifndef BENCH_CHART_H
#define BENCH_CHART_H

#include "results.h"

#include <stdio.h>

void chart_write(FILE *out, const results *all);

#endif
