#ifndef TIMELINE_DRAW_H
#define TIMELINE_DRAW_H

#include "trace.h"

/* Prints SVG: a row for each worker, and a note on each job whose priority is below 0. */
void draw_timeline(const trace *drawn);

#endif
