/* Whether a job runs again after its body has returned, and when. */
#ifndef PRECEDO_CORE_REPEAT_H
#define PRECEDO_CORE_REPEAT_H

#include "core/job.h"

enum sequel {
    SEQUEL_NONE,
    SEQUEL_RESUME,
    SEQUEL_RETRY,
    SEQUEL_NEXT_PERIOD
};

/* On the job's worker, with no lock: it may call retry_if. */
enum sequel repeat_choose(const precedo_future *job, struct outcome outcome);

/* Locked. Sets the schedule up for a retry or the next period. */
void repeat_plan(precedo_future *job, enum sequel sequel);

#endif
