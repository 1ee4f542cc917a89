/* What the calls that wait for a loop share. */
#ifndef PRECEDO_MAP_LAUNCH_H
#define PRECEDO_MAP_LAUNCH_H

#include <precedo/base.h>

/* Makes an executor for one loop. `concurrency` is 0 for a worker on each CPU. */
precedo_status launch_temporary_executor(size_t most_items, unsigned concurrency, precedo_executor **out);

/* Gets the future. If that wait fails, calls the loop off so that the caller's data is left alone. */
precedo_status launch_await(precedo_future *future);

#endif
