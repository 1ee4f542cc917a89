/* The part of the pretended process that is the same on either machine. */
#ifndef PRECEDO_TEST_PROCESS_H
#define PRECEDO_TEST_PROCESS_H

#include "machine.h"

/* Starts the library afresh, as in the child of a fork, with thread 0 running. */
void process_begin(void);

/* Brings in a thread's thread-local variables. */
void process_switch_to(unsigned thread);

/* Runs what the current thread gave to thread_at_exit. */
void process_exit_thread(void);

/* Until the next schedule, refuses the heavy fence as a sandbox might. */
void process_deny_heavy_fence(void);

#endif
