/* A descriptor that one thread makes readable to wake another's event loop. */
#ifndef PRECEDO_OS_BELL_H
#define PRECEDO_OS_BELL_H

#include "os/clock.h"

/* A silent bell, or -1. */
int bell_open(void);
void bell_close(int bell);

/* Neither blocks. One silencing undoes any number of rings. */
void bell_ring(int bell);
void bell_silence(int bell);

/* Sleeps while it is silent, at most until the deadline. It may return early. */
void bell_wait(int bell, instant deadline);

#endif
