/* Stacks that take turns on one real thread. A switch makes no system call. */
#ifndef PRECEDO_TEST_FIBER_H
#define PRECEDO_TEST_FIBER_H

#include "machine.h"

/* The real thread's own stack. */
#define HOST_FIBER MAX_THREADS

/* Makes the fiber call `main`, which must not return, when it is next switched to. */
void fiber_restart(unsigned fiber, void (*main)(void));

void fiber_switch(unsigned from, unsigned to);

#endif
