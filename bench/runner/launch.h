/* Runs one contender once. */
#ifndef BENCH_LAUNCH_H
#define BENCH_LAUNCH_H

#include "results.h"

typedef struct run {
    outcome outcome;
    double seconds;
    char output[4096];
} run;

/* Runs the row's workload on the first `cpus` of the CPUs that this process may use. */
run launch(const bench_contender *contender, const bench_row *row, unsigned cpus);
/* False when the run printed no such figure. */
bool run_figure(const run *self, const char *figure, double *value);

#endif
