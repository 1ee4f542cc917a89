/* A histogram of durations, with eight buckets to each power of two. */
#ifndef PRECEDO_OBSERVE_HISTOGRAM_H
#define PRECEDO_OBSERVE_HISTOGRAM_H

#include <precedo/timing.h>

#include "os/atomic.h"

enum {
    HISTOGRAM_BUCKETS = 384 /* The last takes all that is over 13 days. */
};

/* One thread records and any may read. All is RELAXED: a reader may miss the latest record, or part of it. */
struct histogram {
    shared_u64 sum; /* A double: 10,000 jobs wait 2^64 ns between them in three weeks. */
    shared_u64 max;
    shared_u64 buckets[HISTOGRAM_BUCKETS];
};

/* Histograms added up, in memory of the reader's own. */
struct tally {
    uint64_t count, max;
    double sum;
    uint64_t buckets[HISTOGRAM_BUCKETS];
};

void histogram_record(struct histogram *histogram, precedo_duration duration);

void tally_add(struct tally *tally, const struct histogram *histogram);

/* Exact if `limit` is a power of two. */
uint64_t tally_count_up_to(const struct tally *tally, precedo_duration limit);

precedo_times tally_summary(const struct tally *tally);

#endif
