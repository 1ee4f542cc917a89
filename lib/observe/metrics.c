/* Prometheus's text format, which wants all the samples of one metric together. */
#include <inttypes.h>
#include <precedo/stats.h>
#include <stdlib.h>
#include <string.h>

#include "core/registry.h"
#include "observe/output.h"
#include "observe/timing.h"

enum {
    SECONDS = 9
};

struct page {
    FILE *out;
    precedo_executor *const *executors;
    size_t count;
    precedo_stats *stats;         /* By executor. */
    precedo_activity *activities; /* Room for any one executor's. */
};

/* A figure from precedo_stats. One with no `help` belongs to the metric before it. */
static const struct figure {
    const char *name, *labels;
    size_t offset;
    const char *type, *help;
} figures[] = {
    {"workers", ",kind=\"ordinary\"", offsetof(precedo_stats, workers), "gauge", "Worker threads."},
    {"workers", ",kind=\"urgent\"", offsetof(precedo_stats, urgent_workers), NULL, NULL},
    {"jobs", ",state=\"queued\"", offsetof(precedo_stats, queued), "gauge", "Jobs that have not ended."},
    {"jobs", ",state=\"delayed\"", offsetof(precedo_stats, delayed), NULL, NULL},
    {"jobs", ",state=\"running\"", offsetof(precedo_stats, running), NULL, NULL},
    {"jobs_most_queued", "", offsetof(precedo_stats, most_queued), "gauge", "The queue's high-water mark."},
    {"jobs_submitted_total", "", offsetof(precedo_stats, submitted), "counter", "Jobs accepted."},
    {"jobs_refused_total", "", offsetof(precedo_stats, refused), "counter", "Submits turned away."},
    {"jobs_retried_total", "", offsetof(precedo_stats, retried), "counter", "Retries granted."},
    {"jobs_ended_total", ",status=\"succeeded\"", offsetof(precedo_stats, succeeded), "counter",
     "Jobs ended."},
    {"jobs_ended_total", ",status=\"failed\"", offsetof(precedo_stats, failed), NULL, NULL},
    {"jobs_ended_total", ",status=\"cancelled\"", offsetof(precedo_stats, cancelled), NULL, NULL},
    {"jobs_ended_total", ",status=\"expired\"", offsetof(precedo_stats, expired), NULL, NULL},
    {"jobs_ended_total", ",status=\"overran\"", offsetof(precedo_stats, overran), NULL, NULL},
    {"jobs_ended_total", ",status=\"evicted\"", offsetof(precedo_stats, evicted), NULL, NULL},
};

static void write_heading(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP precedo_%s %s\n# TYPE precedo_%s %s\n", name, help, name, type);
}

/* Leaves the labels open. */
static void begin_sample(FILE *out, const char *name, const char *suffix, const precedo_executor *executor) {
    fprintf(out, "precedo_%s%s{executor=", name, suffix);
    output_text(out, executor->name, DIALECT_PROMETHEUS);
}

static void write_figure(const struct page *page, const struct figure *figure) {
    if (figure->help) write_heading(page->out, figure->name, figure->type, figure->help);
    for (size_t i = 0; i < page->count; i++) {
        uint64_t value = 0;
        memcpy(&value, (const char *)&page->stats[i] + figure->offset, sizeof value);
        begin_sample(page->out, figure->name, "", page->executors[i]);
        fprintf(page->out, "%s} %" PRIu64 "\n", figure->labels, value);
    }
}

static void write_activities(const struct page *page) {
    const char *const name = "worker_job_seconds";
    write_heading(page->out, name, "gauge",
                  "How long each busy worker has been on its job; 0 if that is not timed.");
    for (size_t i = 0; i < page->count; i++) {
        precedo_executor *const executor = page->executors[i];
        const size_t busy =
            precedo_executor_activities(executor, page->activities, executor_all_workers(executor));
        for (const precedo_activity *job = page->activities; job < page->activities + busy; job++) {
            begin_sample(page->out, name, "", executor);
            fprintf(page->out, ",worker=\"%d\",priority=\"%d\",label=", job->worker_index, job->priority);
            output_text(page->out, job->label, DIALECT_PROMETHEUS);
            fputs("} ", page->out);
            output_time(page->out, (double)job->running_for, SECONDS);
            fputc('\n', page->out);
        }
    }
}

/* A band is named for its priorities: "..-1", "0..9", "10..". */
static void begin_band_sample(FILE *out, const char *name, const char *suffix,
                              const precedo_executor *executor, size_t band) {
    const struct timing *const timing = timing_of(executor);
    begin_sample(out, name, suffix, executor);
    fputs(",priorities=\"", out);
    if (band > 0) fprintf(out, "%d", timing->band_starts[band]);
    fputs("..", out);
    if (band + 1 < timing->bands) fprintf(out, "%d", timing->band_starts[band + 1] - 1);
    fputc('"', out);
}

/* The limits are powers of two, which the histogram counts exactly: from about a microsecond to
 * over an hour. */
static void write_band(FILE *out, const char *name, const precedo_executor *executor, size_t band,
                       enum measure measure) {
    struct tally tally;
    timing_tally(timing_of(executor), band, measure, &tally);
    for (precedo_duration limit = 1 << 10; limit <= INT64_C(1) << 42; limit *= 2) {
        begin_band_sample(out, name, "_bucket", executor, band);
        fputs(",le=\"", out);
        output_time(out, (double)limit, SECONDS);
        fprintf(out, "\"} %" PRIu64 "\n", tally_count_up_to(&tally, limit));
    }
    begin_band_sample(out, name, "_bucket", executor, band);
    fprintf(out, ",le=\"+Inf\"} %" PRIu64 "\n", tally.count);
    begin_band_sample(out, name, "_count", executor, band);
    fprintf(out, "} %" PRIu64 "\n", tally.count);
    begin_band_sample(out, name, "_sum", executor, band);
    fputs("} ", out);
    output_time(out, tally.sum, SECONDS);
    fputc('\n', out);
}

static void write_histograms(const struct page *page, enum measure measure, const char *name,
                             const char *help) {
    write_heading(page->out, name, "histogram", help);
    for (size_t i = 0; i < page->count; i++) {
        const struct timing *const timing = timing_of(page->executors[i]);
        for (size_t band = 0; timing && band < timing->bands; band++)
            write_band(page->out, name, page->executors[i], band, measure);
    }
}

static precedo_status write_page(const struct page *page) {
    for (size_t i = 0; i < page->count; i++) precedo_executor_stats(page->executors[i], &page->stats[i]);
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) write_figure(page, &figures[i]);
    write_activities(page);
    write_histograms(page, MEASURE_WAIT, "job_wait_seconds", "From being ready to starting.");
    write_histograms(page, MEASURE_RUN, "job_run_seconds", "Each call of a job's body.");
    return output_finish(page->out);
}

static precedo_status check_executors(precedo_executor *const *executors, size_t count,
                                      unsigned *most_workers) {
    for (size_t i = 0; i < count; i++) {
        const precedo_status status = executor_check(executors[i]);
        if (status != PRECEDO_OK) return status;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(executors[earlier]->name, executors[i]->name) == 0) return PRECEDO_INVALID;
        if (executor_all_workers(executors[i]) > *most_workers)
            *most_workers = executor_all_workers(executors[i]);
    }
    return PRECEDO_OK;
}

precedo_status precedo_write_metrics(precedo_executor *const *executors, size_t count, FILE *out) {
    if (!executors || !count || !out) return PRECEDO_INVALID;
    unsigned most_workers = 1;
    precedo_status status = check_executors(executors, count, &most_workers);
    if (status != PRECEDO_OK) return status;

    const struct page page = {out, executors, count, calloc(count, sizeof *page.stats),
                              calloc(most_workers, sizeof *page.activities)};
    status = page.stats && page.activities ? write_page(&page) : PRECEDO_NO_RESOURCES;
    free(page.stats);
    free(page.activities);
    return status;
}
