#ifndef BENCH_EMPTY_H
#define BENCH_EMPTY_H

#include <stdbool.h>

/* Returns false, from a shared library of its own: the least that a call into one can cost. */
bool bench_empty_call(void);

#endif
