/* The job that a child's handlers see in place of the real one, which is in the host.
 *
 * It is never queued and has no thread but the caller's, so a call costs the child no switch of threads, and
 * runs on the main stack as the code of a program would. Each process has one. */
#ifndef PRECEDO_PROCESS_STAND_IN_H
#define PRECEDO_PROCESS_STAND_IN_H

#include "process/channel.h"

/* Before all the rest. */
void stand_in_init(struct mailbox *shared);

/* Between these two, the calls of <precedo/current.h> on this thread concern the stand-in. The second returns
 * NULL or what precedo_fail() was told, for the caller to free. */
void stand_in_begin(unsigned attempt);
char *stand_in_end(void);

/* If a call is running, takes any stop request from the mailbox and puts the progress there.
 * For any thread. */
void stand_in_catch_up(void);

#endif
