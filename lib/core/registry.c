#include "core/registry.h"

#include <stdlib.h>
#include <string.h>

#include "base/pool.h"

static struct lock registry_lock; /* Guards the list. */
static CK_SLIST_HEAD(, precedo_executor) unused_executors;

static unsigned
    generation; /* How many forks lie behind this process. Changes only while it has one thread. */
static precedo_executor executor_of_promises;

static void initialise(precedo_executor *executor) {
    memset(executor, 0, sizeof *executor);
    executor->generation = generation;
    for (int lane = 0; lane < LANES; lane++) executor->lanes[lane].executor = executor;
}

precedo_executor *registry_take(void) {
    lock_acquire(&registry_lock);
    precedo_executor *executor = CK_SLIST_FIRST(&unused_executors);
    if (executor) CK_SLIST_REMOVE_HEAD(&unused_executors, unused);
    lock_release(&registry_lock);
    if (executor) return executor;

    executor = aligned_alloc(alignof(precedo_executor), sizeof *executor);
    if (executor) initialise(executor);
    return executor;
}

void registry_put_back(precedo_executor *executor) {
    lock_acquire(&registry_lock);
    CK_SLIST_INSERT_HEAD(&unused_executors, executor, unused);
    lock_release(&registry_lock);
}

precedo_executor *registry_executor_of_promises(void) {
    return &executor_of_promises;
}

precedo_status executor_check(const precedo_executor *executor) {
    if (!executor) return PRECEDO_INVALID;
    return executor->generation == generation ? PRECEDO_OK : PRECEDO_FORKED;
}

precedo_status future_check(const precedo_future *future) {
    if (!future) return PRECEDO_INVALID;
    return pool_is_inherited(future) ? PRECEDO_FORKED : PRECEDO_OK;
}

/* Any of the parent's locks may have been held at the fork, so the child uses none of them. */
static void start_afresh(void) {
    generation++;
    registry_lock = (struct lock){0};
    CK_SLIST_INIT(&unused_executors);
    initialise(&executor_of_promises);
}

AT_LOAD static void open_registry(void) {
    initialise(&executor_of_promises);
    process_at_fork(start_afresh);
}
