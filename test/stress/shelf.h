/* A few slots through which futures pass between threads, so that several get at each one. */
#ifndef PRECEDO_STRESS_SHELF_H
#define PRECEDO_STRESS_SHELF_H

#include "task.h"

/* Takes the caller's reference to task->future, and releases the one that it displaces. */
void shelf_put(struct task *task, struct random *dice);

/* NULL, or a task with a reference to its future for the caller to release. */
struct task *shelf_borrow(struct random *dice);

/* Once all have ended. */
void shelf_empty(void);

#endif
