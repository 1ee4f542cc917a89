/* A runner's work in a map: the attempts at one item after another. */
#ifndef PRECEDO_MAP_ITEM_H
#define PRECEDO_MAP_ITEM_H

#include "map/map.h"

/* These two are a map's loop_methods. */
int items_work(struct runner *runner, struct attempt *attempt);
enum need items_need(const struct runner *runner);

/* Once the runners have ended: cancels the items that they left between attempts. */
void items_abandon(struct map *map);

#endif
