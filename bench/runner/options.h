/* The command line, and the cells that it asks for. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "results.h"

typedef struct options {
    char **patterns;        /* suites and rows; NULL-terminated */
    const char *contenders; /* NULL for the usual ones */
    unsigned rounds;
    unsigned cpus;
    bool list;
    bool publish;
    const char *docs;
} options;

options options_parse(int argc, char **argv);
/* Marks the wanted cells. Stops the program over a name that matches nothing. */
void options_select(const options *self, const results *all);

#endif
