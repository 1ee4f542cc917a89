#include "observe/histogram.h"

enum {
    FINE_BITS = 3,
    FINE = 1 << FINE_BITS
};

/* A bucket includes its upper edge, as Prometheus's do. */
static unsigned bucket_of(precedo_duration duration) {
    const uint64_t value = duration > 0 ? (uint64_t)duration - 1 : 0;
    const unsigned shift = (unsigned)(63 - FINE_BITS - __builtin_clzll(value | FINE));
    const unsigned bucket = shift * FINE + (unsigned)(value >> shift);
    return bucket < HISTOGRAM_BUCKETS ? bucket : HISTOGRAM_BUCKETS - 1;
}

static uint64_t middle_of(unsigned bucket) {
    const unsigned shift = bucket < FINE ? 0 : bucket / FINE - 1;
    return ((uint64_t)(bucket - shift * FINE) << shift) + (UINT64_C(1) << shift) / 2 + 1;
}

union number {
    uint64_t bits;
    double value;
};

static double sum_of(const struct histogram *histogram) {
    return (union number){.bits = u64_load(&histogram->sum, RELAXED)}.value;
}

void histogram_record(struct histogram *histogram, precedo_duration duration) {
    shared_u64 *const bucket = &histogram->buckets[bucket_of(duration)];
    u64_store(bucket, u64_load(bucket, RELAXED) + 1, RELAXED);
    u64_store(&histogram->sum, (union number){.value = sum_of(histogram) + (double)duration}.bits, RELAXED);
    if ((uint64_t)duration > u64_load(&histogram->max, RELAXED))
        u64_store(&histogram->max, (uint64_t)duration, RELAXED);
}

void tally_add(struct tally *tally, const struct histogram *histogram) {
    for (unsigned bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        const uint64_t count = u64_load(&histogram->buckets[bucket], RELAXED);
        tally->buckets[bucket] += count;
        tally->count += count;
    }
    tally->sum += sum_of(histogram);
    const uint64_t max = u64_load(&histogram->max, RELAXED);
    if (max > tally->max) tally->max = max;
}

uint64_t tally_count_up_to(const struct tally *tally, precedo_duration limit) {
    uint64_t count = 0;
    for (unsigned bucket = 0; bucket <= bucket_of(limit); bucket++) count += tally->buckets[bucket];
    return count;
}

static precedo_duration percentile(const struct tally *tally, uint64_t thousandths) {
    const uint64_t rank = (tally->count * thousandths + 999) / 1000;
    unsigned bucket = 0;
    for (uint64_t seen = tally->buckets[0]; seen < rank;) seen += tally->buckets[++bucket];
    return (precedo_duration)(middle_of(bucket) < tally->max ? middle_of(bucket) : tally->max);
}

precedo_times tally_summary(const struct tally *tally) {
    if (!tally->count) return (precedo_times){0};
    return (precedo_times){
        .count = tally->count,
        .mean = (precedo_duration)(tally->sum / (double)tally->count),
        .p50 = percentile(tally, 500),
        .p90 = percentile(tally, 900),
        .p99 = percentile(tally, 990),
        .p999 = percentile(tally, 999),
        .max = (precedo_duration)tally->max,
    };
}
