/* Each job's one timer. All of these need the lock of its lane. */
#ifndef PRECEDO_CORE_TIMERS_H
#define PRECEDO_CORE_TIMERS_H

#include "core/executor.h"

/* Sets it for schedule->due. */
void timer_arm(struct lane *lane, struct schedule *schedule);

/* Returns whether it was armed. The timer thread is left to wake once for nothing. */
bool timer_disarm(struct lane *lane, struct schedule *schedule);

/* When timers_take_due next has something to do. */
instant timers_next_due(const struct lane *lane);

/* For when that moment has come. Disarms a timer and returns its job; or only tidies up, and returns NULL. */
precedo_future *timers_take_due(struct lane *lane, instant now);

/* Disarms any timer and returns its job, or NULL if none is armed. */
precedo_future *timers_take_any(struct lane *lane);

#endif
