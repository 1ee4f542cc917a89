/* What the body of a task does. */
#ifndef PRECEDO_STRESS_ACTS_H
#define PRECEDO_STRESS_ACTS_H

#include "task.h"

typedef int act_fn(struct task *task);

act_fn *any_act(struct random *dice);

int act_succeed(struct task *task);

/* Whether a job of this site may wait for the task with no timeout. */
bool may_wait_for(const struct site *site, const struct task *task);

/* The status of a wait inside a job: true if the wait is over, false if it would have deadlocked. */
bool wait_was_possible(precedo_status status);

#endif
