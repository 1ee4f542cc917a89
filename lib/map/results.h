/* What a map gathers, which becomes its future's result. Any of its runners may make these calls at once. */
#ifndef PRECEDO_MAP_RESULTS_H
#define PRECEDO_MAP_RESULTS_H

#include <precedo/map.h>

#include "map/loop.h"

/* NULL for lack of memory. */
struct results *results_create(const precedo_map_options *options);

/* For a producer: has there be a place for this many values. False for lack of memory. */
bool results_make_room(struct results *results, size_t count);

/* Keeps or drops a value that is not NULL. */
void results_add_value(struct results *results, size_t index, void *value);

/* Copies the message, which may be NULL. False for lack of memory. */
bool results_add_failure(struct results *results, precedo_item_failure failure);

void results_note_stop(struct results *results, size_t index);

/* Abandons a map that can no longer keep what it has to. */
void results_fail_for_memory(struct loop *loop);

/* Once the runners have ended. */
precedo_map_results *results_complete(struct results *results, size_t count, size_t succeeded);

/* precedo_map_results_free in the shape of drop_result. */
void results_drop(void *completed);

#endif
