/* What calls share wherever they run: the checks, and the job that carries one. */
#ifndef PRECEDO_PROCESS_CALL_H
#define PRECEDO_PROCESS_CALL_H

#include <precedo/handler.h>

/* Clears `*output`. Then 0 if the call is well formed, or else what precedo_fail() made of the fault. */
int call_begin(const precedo_call *call, precedo_bytes **output);

/* A place that runs calls: a table of handlers on this thread, or a set of processes. */
struct venue {
    precedo_executor *executor;
    int (*run)(const void *place, const precedo_call *call, precedo_bytes **output);
    const void *place;
};

/* As precedo_submit_call_sized(), for any venue. One without a place is invalid. */
precedo_status call_submit(struct venue venue, const precedo_call *call, const precedo_job *job,
                           size_t job_size, precedo_future **out);

#endif
