/* Jobs that run on workers and are delivered back to a libuv loop. Each contender supplies loop_run. */
#ifndef BENCH_LOOP_H
#define BENCH_LOOP_H

#include <stddef.h>

/* Only the loop's thread touches it. */
typedef struct tally {
    size_t to_queue;
    size_t delivered;
} tally;

/* Keeps `window` empty jobs in flight, each delivery queueing another, until all have been delivered. */
void loop_run(tally *jobs, size_t window);

#endif
