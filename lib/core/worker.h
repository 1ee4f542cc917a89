/* The threads that run jobs. */
#ifndef PRECEDO_CORE_WORKER_H
#define PRECEDO_CORE_WORKER_H

#include "core/executor.h"

/* Starts a worker's thread. It reports through the executor's workers_started and start_status, and serves
 * its lane until the phase is PHASE_STOPPED. */
bool worker_start(precedo_executor *executor, unsigned index);

#endif
