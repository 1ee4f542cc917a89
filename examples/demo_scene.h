#ifndef EXAMPLES_DEMO_SCENE_H
#define EXAMPLES_DEMO_SCENE_H

#include <stdbool.h>

/* Lets two users overtake a small weather update, and writes the trace to `path`. */
bool trace_scene(const char *path);

#endif
