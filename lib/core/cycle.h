/* Finding waits that could only end after their own caller has returned, across threads and executors. */
#ifndef PRECEDO_CORE_CYCLE_H
#define PRECEDO_CORE_CYCLE_H

#include "core/watch.h"

/* For a waiter that is about to sleep. Unless it closes a cycle, later searches take it into account. */
bool cycle_would_close(struct waiter *waiter);

/* Before the waiter returns. */
void cycle_forget(struct waiter *waiter);

#endif
