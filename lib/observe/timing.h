/* What an executor with timing on has recorded. Each worker writes only its own share. */
#ifndef PRECEDO_OBSERVE_TIMING_H
#define PRECEDO_OBSERVE_TIMING_H

#include "core/executor.h"
#include "observe/histogram.h"

enum measure {
    MEASURE_WAIT,
    MEASURE_RUN,
    MEASURES
};

/* One call of a job's body. */
struct span {
    instant started_at;
    precedo_duration waited, ran;
    uint64_t tag;
    int priority;
    unsigned attempt;
    precedo_status status;
    bool again;
    char label[64];
    char message[80];
};

struct track {
    alignas(CACHE_LINE) struct lock lock; /* Guards the rest, between its worker and readers. */
    uint64_t count;
    struct span *spans; /* Span N is at N, wrapping round. */
};

/* Set before it is attached, then only read, but for the contents of the arrays. */
struct timing {
    struct observer observer;
    precedo_timing_options options;
    int band_starts[PRECEDO_MAX_BANDS];
    size_t bands;
    unsigned workers;
    instant began_at;
    struct histogram *histograms; /* By worker, then band, then measure. */
    struct track *tracks;         /* By worker. */
    struct span *spans;
};

/* NULL if timing is off. */
static inline const struct timing *timing_of(const precedo_executor *executor) {
    const struct observer *const observer = executor_observer(executor);
    return observer ? CONTAINER_OF(observer, const struct timing, observer) : NULL;
}

/* Adds up the workers' histograms. */
void timing_tally(const struct timing *timing, size_t band, enum measure measure, struct tally *tally);

#endif
