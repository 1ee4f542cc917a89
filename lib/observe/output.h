/* What the two export formats have in common. */
#ifndef PRECEDO_OBSERVE_OUTPUT_H
#define PRECEDO_OBSERVE_OUTPUT_H

#include <precedo/base.h>
#include <stdio.h>

enum dialect {
    DIALECT_JSON,
    DIALECT_PROMETHEUS
};

/* Writes any bytes as a quoted string, with U+FFFD for those that the dialect cannot carry. */
void output_text(FILE *out, const char *text, enum dialect dialect);

/* Writes nanoseconds, not negative, in units of 10^digits of them. Unlike %f it ignores a locale that has a
 * comma for a decimal point. */
void output_time(FILE *out, double nanoseconds, int digits);

/* Flushes, and says whether everything was written. */
precedo_status output_finish(FILE *out);

#endif
