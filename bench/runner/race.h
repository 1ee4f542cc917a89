/* Runs a suite's wanted cells in interleaved rounds. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "results.h"

void race(const results *suite, unsigned rounds, unsigned cpus);

#endif
