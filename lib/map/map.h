/* A map: a loop whose items have inputs, results, hooks and attempts. */
#ifndef PRECEDO_MAP_MAP_H
#define PRECEDO_MAP_MAP_H

#include <precedo/map.h>

#include "map/bar.h"
#include "map/loop.h"

/* An item from the moment it is begun until it has been handed to the results. */
struct task {
    precedo_item item; /* The user's code may write to this, so the next three are kept apart. */
    size_t index;
    void *input;
    char *message; /* From malloc, or NULL. */
    bool present;
};

/* A runner's part of a map. It belongs to the runner's worker, or to its lane's lock while it waits. */
struct mapper {
    alignas(CACHE_LINE) struct task task;
    precedo_duration time_left; /* Of the run limit, for an attempt that has yielded. */
    bool yielded;
    bool in_range; /* Its range is busy with task.index. */
    bool retrying; /* It is counted in the map's `retrying`. */
    size_t succeeded;
    shared_u64 finished; /* RELAXED: others only display it. */
};

/* Begins items in input order. Under the loop's lock. */
struct feed {
    size_t next;
    size_t oldest; /* Under finish_in_order, the index whose `finish` is next. Written with both locks. */
    bool producing;
    bool exhausted; /* The producer has said that there are no more. */
};

struct map {
    struct loop loop;

    /* Constant once the map is submitted. */
    precedo_map_options options; /* With the defaults filled in. */
    bool in_order;               /* Items come from the feed, and not from the ranges. */
    struct results *results;

    struct feed feed;
    shared_u32 retrying; /* Items that wait for a retry. RELAXED: it only prompts runners to take turns. */

    struct lock
        hook_lock;      /* Guards the next two, and is held during the hooks. It comes before all others. */
    struct task *early; /* Under finish_in_order, ended items by index, wrapping round at the window. */
    struct bar bar;

    struct mapper mappers[];
};

static inline struct map *map_of(const struct runner *runner) {
    return CONTAINER_OF(runner->loop, struct map, loop);
}

static inline struct mapper *mapper_of(const struct runner *runner) {
    return &map_of(runner)->mappers[runner->index];
}

static inline size_t map_finished(const struct map *map) {
    size_t finished = 0;
    for (unsigned i = 0; i < map->loop.runner_count; i++)
        finished += u64_load(&map->mappers[i].finished, RELAXED);
    return finished;
}

#endif
