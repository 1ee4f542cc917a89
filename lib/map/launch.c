#include "map/launch.h"

#include <precedo/executor.h>
#include <precedo/future.h>

#include "core/job.h"
#include "os/cpus.h"

precedo_status launch_temporary_executor(size_t most_items, unsigned concurrency, precedo_executor **out) {
    size_t workers = concurrency ? concurrency : cpus_available();
    if (workers > most_items) workers = most_items ? most_items : 1;
    if (workers > PRECEDO_MAX_WORKERS) workers = PRECEDO_MAX_WORKERS;
    return precedo_executor_create(&(precedo_executor_options){.workers = (unsigned)workers}, out);
}

/* A cancelled loop has nothing left to nest, so only a cycle through a running item can still be
 * in the way. */
precedo_status launch_await(precedo_future *future) {
    const precedo_status status = precedo_future_get(future, NULL);
    if (status != PRECEDO_DEADLOCK && status != PRECEDO_NO_RESOURCES) return status;
    if (precedo_future_cancel_and_wait(future, NULL) == PRECEDO_DEADLOCK) return PRECEDO_DEADLOCK;
    job_sleep_until_final(future, NEVER);
    return status;
}
