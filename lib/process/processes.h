#ifndef PRECEDO_PROCESS_PROCESSES_H
#define PRECEDO_PROCESS_PROCESSES_H

#include <precedo/handler.h>

/* As precedo_processes_run(), for a caller that is sure to be a worker of some set. */
int run_in_own_child(const precedo_call *call, precedo_bytes **output);

#endif
