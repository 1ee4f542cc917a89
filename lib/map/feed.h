/* Where a map's next item comes from: the runner's range, the next index in order, or the producer. */
#ifndef PRECEDO_MAP_FEED_H
#define PRECEDO_MAP_FEED_H

#include "map/map.h"

/* Gives the runner a task. False if there is none for now. */
bool feed_take(struct runner *runner, struct attempt *attempt);

/* Before a runner leaves its worker. */
void feed_rest(struct runner *runner);

/* Under the loop's lock, for a runner without a task. */
enum need feed_need(const struct map *map);

/* Under the hook lock: every item below `oldest` has had its `finish`. */
void feed_move_window(struct map *map, size_t oldest);

#endif
