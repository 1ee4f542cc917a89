/* What happens to a map's item before its first attempt and after its last. */
#ifndef PRECEDO_MAP_HOOKS_H
#define PRECEDO_MAP_HOOKS_H

#include "map/map.h"

void hooks_start(struct map *map, struct task *task);

/* Hands an ended task to `finish` and the results, now or when its turn comes, and empties it. */
void hooks_finish(struct map *map, struct task *task);

/* Redraws the bar if that is due. */
void hooks_show_progress(struct map *map);

#endif
