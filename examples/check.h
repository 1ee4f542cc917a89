#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <precedo/precedo.h>

#include <stdio.h>
#include <stdlib.h>

/* Ends the program unless a call succeeded. */
static inline void check(precedo_status status, const char *what) {
    if (status == PRECEDO_OK) return;
    fprintf(stderr, "%s: %s\n", what, precedo_status_string(status));
    exit(EXIT_FAILURE);
}

#endif
