/* Ways to go through a scenario's schedules. Each returns how many it ran, and exits if one fails. */
#ifndef PRECEDO_TEST_SEARCH_H
#define PRECEDO_TEST_SEARCH_H

#include "engine/schedule.h"

/* The schedule that is running. */
extern struct schedule_taken current_schedule;

/* All that have up to this many preemptions. Without `merge`, even those that reach a state seen before. */
uint64_t search_exhaustively(void (*scenario)(void), unsigned preemptions, bool merge);

uint64_t search_at_random(void (*scenario)(void), uint64_t seed, uint64_t schedules);

#endif
