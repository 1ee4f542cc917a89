/* Statistics, timing and their exports. */
#include "scene.h"

#include <stdlib.h>

static void start_timing(scene *self, size_t trace_length) {
    checked(precedo_executor_start_timing(self->executor,
                                          &(precedo_timing_options){.trace_length = trace_length}));
}

static void timed(scene *self) {
    start_timing(self, 0);
    scene_time_jobs(self, (precedo_job){0}, PRECEDO_OK);
}

static void traced(scene *self) {
    start_timing(self, 1000);
    scene_time_jobs(self, (precedo_job){0}, PRECEDO_OK);
}

/* The executor has run one batch, traced, and holds another. */
static void time_reading(scene *self, void (*read)(precedo_executor *executor)) {
    start_timing(self, 1000);
    scene_queue(self, (precedo_job){0});
    scene_drain(self, PRECEDO_OK);
    precedo_executor_pause(self->executor);
    for (size_t i = 0; i < self->count; i++)
        checked(precedo_submit(self->executor, self->priorities[i], bench_echo, NULL, NULL));
    read(self->executor); /* the first look sorts the queue, which is part of the jobs' cost */
    scene_start(self);
    for (size_t i = 0; i < scene_few(self); i++) read(self->executor);
    scene_stop(self, scene_few(self));
}

static void read_stats(precedo_executor *executor) {
    precedo_stats stats;
    precedo_activity activity;
    checked(precedo_executor_stats(executor, &stats));
    bench_require(stats.queued == stats.succeeded && precedo_executor_activities(executor, &activity, 1) == 0,
                  "one batch done and one waiting");
}

static void read_times(precedo_executor *executor) {
    precedo_times waits;
    precedo_times runs;
    checked(precedo_executor_times(executor, PRECEDO_BATCH, &waits, &runs));
    bench_require(runs.count > 0, "some timed jobs");
}

static void write_to_memory(precedo_executor *executor, precedo_status (*write)(precedo_executor *, FILE *)) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    checked(write(executor, out));
    bench_require(fclose(out) == 0 && length > 0, "some text");
    free(text);
}

static precedo_status write_own_metrics(precedo_executor *executor, FILE *out) {
    return precedo_write_metrics(&executor, 1, out);
}

static void write_metrics(precedo_executor *executor) {
    write_to_memory(executor, write_own_metrics);
}

static void write_trace(precedo_executor *executor) {
    write_to_memory(executor, precedo_executor_write_trace);
}

static void stats(scene *self) {
    time_reading(self, read_stats);
}

static void times(scene *self) {
    time_reading(self, read_times);
}

static void metrics(scene *self) {
    time_reading(self, write_metrics);
}

static void trace(scene *self) {
    time_reading(self, write_trace);
}

const operation observe_operations[] = {
    {"timed", timed},
    {"traced", traced},
    {"stats", stats},
    {"times", times},
    {"metrics", metrics},
    {"trace", trace},
    {0},
};
