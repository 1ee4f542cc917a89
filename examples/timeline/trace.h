/* What precedo_executor_write_trace() wrote, read back. */
#ifndef TIMELINE_TRACE_H
#define TIMELINE_TRACE_H

#include <stdio.h>

/* More would not make a readable picture. */
enum {
    MAX_TRACKS = 16,
    MAX_SPANS = 200,
};

/* Times are in milliseconds. */
typedef struct span {
    char label[64];
    int track;
    int priority;
    double ready;
    double start;
    double end;
} span;

typedef struct trace {
    char tracks[MAX_TRACKS][32];
    int track_count;
    span spans[MAX_SPANS]; /* In the order that they became ready. The first did so at 0. */
    int span_count;
    double end;
} trace;

/* Exits with a message unless it is such a trace, and fits. */
void trace_read(trace *self, FILE *in);

#endif
