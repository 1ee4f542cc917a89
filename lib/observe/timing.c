#include "observe/timing.h"

#include <precedo/future.h>
#include <stdlib.h>
#include <string.h>

#include "base/sized.h"
#include "base/text.h"
#include "core/lane.h"
#include "core/registry.h"

/* Recording */

static size_t band_of(const struct timing *timing, int priority) {
    size_t band = 0;
    while (band + 1 < timing->bands && priority >= timing->band_starts[band + 1]) band++;
    return band;
}

static struct histogram *histogram_for(const struct timing *timing, size_t worker, size_t band,
                                       enum measure measure) {
    return &timing->histograms[(worker * timing->bands + band) * MEASURES + measure];
}

static void record(const struct timing *timing, const struct attempt *attempt, enum measure measure,
                   precedo_duration duration) {
    const size_t band = band_of(timing, attempt->priority);
    histogram_record(histogram_for(timing, (size_t)attempt->worker->index, band, measure), duration);
}

static void record_span(const struct timing *timing, const struct attempt *attempt, precedo_duration ran,
                        precedo_status status, bool again) {
    struct track *const track = &timing->tracks[attempt->worker->index];
    const struct details *const details = job_details(attempt->job);
    lock_acquire(&track->lock);
    struct span *const span = &track->spans[track->count++ % timing->options.trace_length];
    span->started_at = (instant)u64_load(&attempt->started_at, RELAXED);
    span->waited = span->started_at - details->ready_at;
    span->ran = ran;
    span->tag = details->tag;
    span->priority = attempt->priority;
    span->attempt = job_attempt_number(attempt->job);
    span->status = status;
    span->again = again;
    text_copy(span->label, sizeof span->label, details->label);
    text_copy(span->message, sizeof span->message, status == PRECEDO_FAILED ? attempt->message : NULL);
    lock_release(&track->lock);
}

static void started(struct observer *observer, const struct attempt *attempt, precedo_duration waited) {
    const struct timing *const timing = CONTAINER_OF(observer, struct timing, observer);
    record(timing, attempt, MEASURE_WAIT, waited);
    if (timing->options.before_job) timing->options.before_job(timing->options.context, attempt->job);
}

static void stopped(struct observer *observer, const struct attempt *attempt, precedo_duration ran,
                    precedo_status status, bool again) {
    const struct timing *const timing = CONTAINER_OF(observer, struct timing, observer);
    record(timing, attempt, MEASURE_RUN, ran);
    if (timing->options.trace_length) record_span(timing, attempt, ran, status, again);
    if (timing->options.after_job)
        timing->options.after_job(timing->options.context, attempt->job, status, again);
}

/* Setting up */

static void destroy(struct observer *observer) {
    struct timing *const timing = CONTAINER_OF(observer, struct timing, observer);
    free(timing->histograms);
    free(timing->tracks);
    free(timing->spans);
    free(timing);
}

static bool choose_bands(struct timing *timing) {
    static const int usual[] = {PRECEDO_NORMAL, PRECEDO_BATCH};
    const size_t given = timing->options.band_start_count;
    if (given >= PRECEDO_MAX_BANDS || (given && !timing->options.band_starts)) return false;
    const int *const starts = given ? timing->options.band_starts : usual;
    timing->bands = 1 + (given ? given : sizeof usual / sizeof *usual);
    timing->band_starts[0] = INT_MIN;
    for (size_t band = 1; band < timing->bands; band++) {
        if (starts[band - 1] <= timing->band_starts[band - 1]) return false;
        timing->band_starts[band] = starts[band - 1];
    }
    return true;
}

static bool allocate_records(struct timing *timing) {
    timing->histograms = calloc(timing->workers * timing->bands * MEASURES, sizeof *timing->histograms);
    const size_t length = timing->options.trace_length;
    if (!timing->histograms || !length) return timing->histograms;

    timing->tracks = aligned_alloc(alignof(struct track), timing->workers * sizeof *timing->tracks);
    timing->spans = calloc(length, timing->workers * sizeof *timing->spans);
    if (!timing->tracks || !timing->spans) return false;
    for (unsigned i = 0; i < timing->workers; i++)
        timing->tracks[i] = (struct track){.spans = timing->spans + i * length};
    return true;
}

static precedo_status set_up(struct timing *timing, precedo_executor *executor,
                             const precedo_timing_options *options, size_t size) {
    timing->workers = executor_all_workers(executor);
    timing->began_at = clock_now();
    if (!sized_copy(&timing->options, sizeof timing->options, options, size) || !choose_bands(timing))
        return PRECEDO_INVALID;
    if (!allocate_records(timing)) return PRECEDO_NO_RESOURCES;
    timing->observer =
        (struct observer){started, stopped, destroy, .stopped_is_slow = timing->options.after_job};
    return executor_observe(executor, &timing->observer) ? PRECEDO_OK : PRECEDO_TOO_LATE;
}

precedo_status precedo_executor_start_timing_sized(precedo_executor *executor,
                                                   const precedo_timing_options *options, size_t size) {
    precedo_status status = executor_check(executor);
    if (status != PRECEDO_OK) return status;
    struct timing *const timing = calloc(1, sizeof *timing);
    if (!timing) return PRECEDO_NO_RESOURCES;
    status = set_up(timing, executor, options, size);
    if (status != PRECEDO_OK) destroy(&timing->observer);
    return status;
}

/* Reading */

void timing_tally(const struct timing *timing, size_t band, enum measure measure, struct tally *tally) {
    memset(tally, 0, sizeof *tally);
    for (size_t worker = 0; worker < timing->workers; worker++)
        tally_add(tally, histogram_for(timing, worker, band, measure));
}

static precedo_times summarise(const struct timing *timing, int priority, enum measure measure) {
    if (!timing) return (precedo_times){0};
    struct tally tally;
    timing_tally(timing, band_of(timing, priority), measure, &tally);
    return tally_summary(&tally);
}

precedo_status precedo_executor_times(precedo_executor *executor, int priority, precedo_times *waits,
                                      precedo_times *runs) {
    const precedo_status status = executor_check(executor);
    const struct timing *const timing = status == PRECEDO_OK ? timing_of(executor) : NULL;
    if (waits) *waits = summarise(timing, priority, MEASURE_WAIT);
    if (runs) *runs = summarise(timing, priority, MEASURE_RUN);
    return status == PRECEDO_OK && !timing ? PRECEDO_INVALID : status;
}

static precedo_duration time_of(const precedo_future *future, enum measure measure) {
    const struct details *const details = future_check(future) == PRECEDO_OK ? job_details(future) : NULL;
    if (!details) return 0;
    struct lane *const lane = job_is_final(future) ? NULL : job_lock(future);
    const precedo_duration time = measure == MEASURE_WAIT ? details->waited : details->ran;
    if (lane) lane_unlock(lane);
    return time;
}

precedo_duration precedo_future_wait_time(const precedo_future *future) {
    return time_of(future, MEASURE_WAIT);
}

precedo_duration precedo_future_run_time(const precedo_future *future) {
    return time_of(future, MEASURE_RUN);
}
