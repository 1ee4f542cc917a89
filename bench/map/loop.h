/* A parallel loop, as each contender provides it. */
#ifndef BENCH_LOOP_H
#define BENCH_LOOP_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One body in two shapes, so that no contender needs a wrapper. None can inline it. */
typedef struct loop_body {
    int (*with_code)(void *context, size_t index);
    void (*plain)(void *context, size_t index);
    void *context;
} loop_body;

/* Called once. `threads` includes the caller, if that runs items. */
void loop_start(unsigned threads);

/* Returns when every item has run. */
void loop_run(size_t count, loop_body body);

#ifdef __cplusplus
}
#endif
#endif
