/* The threads that keep time, one for each lane in use. */
#ifndef PRECEDO_CORE_TIMER_THREAD_H
#define PRECEDO_CORE_TIMER_THREAD_H

#include "core/executor.h"

/* Whether its workers may have less OS priority, or fewer CPUs, than its creator. A thread inherits both, so
 * such an executor starts its timer threads at once, and its workers leave starting any others to those. */
static inline bool workers_are_altered(const precedo_executor *executor) {
    return executor->options.worker_nice || executor->options.on_worker_start;
}

/* Starts them unless they are running. No lane may be locked. */
bool timer_threads_start(precedo_executor *executor);

/* After the workers have been joined: their stop hooks may still have errands. */
void timer_threads_stop(precedo_executor *executor);

#endif
