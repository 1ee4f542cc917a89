/* The failure report. */
#ifndef PRECEDO_CORE_REPORT_H
#define PRECEDO_CORE_REPORT_H

#include "core/executor.h"

struct report {
    struct lock lock; /* Guards the rest. */
    uint64_t count;
    precedo_failure latest[PRECEDO_FAILURES_KEPT]; /* Failure N is at N - 1, wrapping round. */
};

static inline bool report_wants(const precedo_future *ended) {
    const precedo_status status = ended->outcome.status;
    return status != PRECEDO_OK && status != PRECEDO_CANCELLED && !job_has(ended, JOB_INTERNAL);
}

/* Records a job that has ended, and calls on_failure. No lock may be held. */
void report_failure(precedo_executor *executor, const precedo_future *ended);

#endif
