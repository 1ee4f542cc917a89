#include "trace.h"

#include <err.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int track_of(trace *self, int tid) {
    if (tid < 1 || tid > MAX_TRACKS) errx(EXIT_FAILURE, "only %d workers can be drawn", MAX_TRACKS);
    if (tid > self->track_count) self->track_count = tid;
    return tid - 1;
}

static void read_track(trace *self, json_t *event) {
    int tid;
    const char *kind;
    const char *name;
    if (json_unpack(event, "{si ss s{ss}}", "tid", &tid, "name", &kind, "args", "name", &name) == 0 &&
        strcmp(kind, "thread_name") == 0)
        snprintf(self->tracks[track_of(self, tid)], sizeof *self->tracks, "%s", name);
}

static void read_span(trace *self, json_t *event) {
    int tid;
    int priority;
    const char *name;
    double start_us;
    double ran_us;
    double waited_us;
    if (json_unpack(event, "{si ss sF sF s{si sF}}", "tid", &tid, "name", &name, "ts", &start_us, "dur",
                    &ran_us, "args", "priority", &priority, "waited_us", &waited_us) != 0)
        return;
    if (self->span_count == MAX_SPANS) errx(EXIT_FAILURE, "only %d jobs can be drawn", MAX_SPANS);
    span *job = &self->spans[self->span_count++];
    *job = (span){.track = track_of(self, tid),
                  .priority = priority,
                  .ready = (start_us - waited_us) / 1e3,
                  .start = start_us / 1e3,
                  .end = (start_us + ran_us) / 1e3};
    snprintf(job->label, sizeof job->label, "%s", name);
}

static int by_readiness(const void *left, const void *right) {
    const double a = ((const span *)left)->ready;
    const double b = ((const span *)right)->ready;
    return (a > b) - (a < b);
}

static void start_at_zero(trace *self) {
    const double origin = self->spans[0].ready;
    for (span *job = self->spans; job < self->spans + self->span_count; job++) {
        job->ready -= origin;
        job->start -= origin;
        job->end -= origin;
        self->end = fmax(self->end, job->end);
    }
}

void trace_read(trace *self, FILE *in) {
    *self = (trace){0};
    json_error_t error;
    json_t *root = json_loadf(in, 0, &error);
    if (!root) errx(EXIT_FAILURE, "line %d: %s", error.line, error.text);
    const json_t *events = json_object_get(root, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        read_track(self, json_array_get(events, i));
        read_span(self, json_array_get(events, i));
    }
    json_decref(root);

    qsort(self->spans, (size_t)self->span_count, sizeof(span), by_readiness);
    start_at_zero(self);
    if (self->end <= 0) errx(EXIT_FAILURE, "the trace has no jobs");
}
