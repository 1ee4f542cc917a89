/* Chrome's trace-event format: "M" events name the tracks, and each "X" event is one
 * span, in microseconds. */
#include <inttypes.h>

#include "core/registry.h"
#include "observe/output.h"
#include "observe/timing.h"

enum {
    MICROSECONDS = 3
};

static const char *ending_of(const struct span *span) {
    return span->status == PRECEDO_OK && span->again ? "to be continued"
                                                     : precedo_status_string(span->status);
}

static void write_span(FILE *out, const struct span *span, unsigned track, instant began_at) {
    fprintf(out, ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%u,\"name\":", track);
    output_text(out, *span->label ? span->label : "job", DIALECT_JSON);
    fputs(",\"ts\":", out);
    output_time(out, (double)(span->started_at - began_at), MICROSECONDS);
    fputs(",\"dur\":", out);
    output_time(out, (double)span->ran, MICROSECONDS);
    /* The tag is a string, since JSON's readers keep only 53 bits of a number. */
    fprintf(out,
            ",\"args\":{\"priority\":%d,\"tag\":\"%" PRIu64
            "\",\"attempt\":%u,\"ended\":\"%s\",\"waited_us\":",
            span->priority, span->tag, span->attempt, ending_of(span));
    output_time(out, (double)span->waited, MICROSECONDS);
    if (*span->message) {
        fputs(",\"message\":", out);
        output_text(out, span->message, DIALECT_JSON);
    }
    fputs("}}", out);
}

static uint64_t count_spans(struct track *track) {
    lock_acquire(&track->lock);
    const uint64_t count = track->count;
    lock_release(&track->lock);
    return count;
}

/* One at a time, so that the worker never waits for more than that. False if it has been overwritten. */
static bool copy_span(struct track *track, size_t length, uint64_t number, struct span *span) {
    lock_acquire(&track->lock);
    const bool kept = track->count - number <= length;
    *span = track->spans[number % length];
    lock_release(&track->lock);
    return kept;
}

static void write_track(FILE *out, const precedo_executor *executor, unsigned worker) {
    const unsigned id = worker + 1; /* Viewers take thread 0 for the kernel's idle task. */
    fprintf(
        out,
        ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%u,\"name\":\"thread_name\",\"args\":{\"name\":\"%sworker %u\"}}",
        id, worker < executor->options.workers ? "" : "urgent ", worker);

    const struct timing *const timing = timing_of(executor);
    struct track *const track = &timing->tracks[worker];
    const size_t length = timing->options.trace_length;
    const uint64_t count = count_spans(track);
    struct span span;
    for (uint64_t number = count > length ? count - length : 0; number < count; number++)
        if (copy_span(track, length, number, &span)) write_span(out, &span, id, timing->began_at);
}

precedo_status precedo_executor_write_trace(precedo_executor *executor, FILE *out) {
    const precedo_status status = executor_check(executor);
    if (status != PRECEDO_OK) return status;
    if (!out || !timing_of(executor) || !timing_of(executor)->options.trace_length) return PRECEDO_INVALID;

    fputs("{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":", out);
    output_text(out, executor->name, DIALECT_JSON);
    fputs("}}", out);
    for (unsigned worker = 0; worker < executor_all_workers(executor); worker++)
        write_track(out, executor, worker);
    fputs("\n]}\n", out);
    return output_finish(out);
}
