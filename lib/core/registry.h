/* Where executors' memory comes from, and which process it belongs to. */
#ifndef PRECEDO_CORE_REGISTRY_H
#define PRECEDO_CORE_REGISTRY_H

#include "core/executor.h"

/* An executor with empty lanes and no threads, whose other fields may be left from its last life; or NULL. */
precedo_executor *registry_take(void);

/* Keeps it for the next create. A future may then race with destroy at no cost to either: no reference count
 * is needed to lock its lane. The memory held is a few pages for each executor alive at the peak. */
void registry_put_back(precedo_executor *executor);

/* An executor without workers, which lends its lock to external jobs that belong to no other. */
precedo_executor *registry_executor_of_promises(void);

/* PRECEDO_INVALID for NULL, PRECEDO_FORKED for an object of the parent process, and otherwise PRECEDO_OK. */
precedo_status executor_check(const precedo_executor *executor);
precedo_status future_check(const precedo_future *future);

#endif
