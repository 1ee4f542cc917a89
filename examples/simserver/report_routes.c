/* /metrics, /trace and /failures. A trace can take milliseconds to write, so helpers write them all. */
#include <stdlib.h>

#include "describe.h"
#include "routes.h"

typedef precedo_status report_writer(const server *owner, FILE *out);

static precedo_status write_metrics(const server *owner, FILE *out) {
    backend *jobs = owner->backend;
    if (jobs->methods->write_metrics) jobs->methods->write_metrics(jobs, out);
    precedo_executor *const executors[] = {owner->helpers, jobs->executor};
    return precedo_write_metrics(executors, jobs->executor ? 2 : 1, out);
}

/* A front end runs no job, so it shows its calls to the queue. */
static precedo_status write_trace(const server *owner, FILE *out) {
    precedo_executor *jobs = owner->backend->executor;
    return precedo_executor_write_trace(jobs ? jobs : owner->helpers, out);
}

static precedo_status write_failures(const server *owner, FILE *out) {
    precedo_failure kept[PRECEDO_FAILURES_KEPT];
    uint64_t omitted;
    const size_t count = owner->backend->methods->failures(owner->backend, kept, &omitted);

    json_t *list = json_array();
    int failed = 0;
    for (size_t i = 0; i < count; i++) failed |= json_array_append_new(list, describe_failure(&kept[i]));
    json_t *report = json_pack("{so sI}", "failures", list, "omitted", (json_int_t)omitted);
    failed |= json_dumpf(report, out, 0);
    json_decref(report);
    fputc('\n', out);
    return failed ? PRECEDO_NO_RESOURCES : PRECEDO_OK;
}

static precedo_status compose(exchange *self, const char *type, report_writer *writer) {
    self->report.type = type;
    FILE *out = open_memstream(&self->report.text, &self->report.size);
    if (!out) return PRECEDO_NO_RESOURCES;
    precedo_status status = writer(self->server, out);
    if (fclose(out) != 0) status = PRECEDO_NO_RESOURCES;
    if (status != PRECEDO_OK) free(self->report.text);
    return status;
}

static precedo_status compose_metrics(exchange *self) {
    return compose(self, "text/plain; version=0.0.4; charset=utf-8", write_metrics);
}

static precedo_status compose_trace(exchange *self) {
    return compose(self, "application/json", write_trace);
}

static precedo_status compose_failures(exchange *self) {
    return compose(self, "application/json", write_failures);
}

static void answer(exchange *self) {
    exchange_answer_bytes(self, self->report.type, self->report.text, self->report.size);
}

void get_metrics(exchange *self) {
    exchange_offload(self, "metrics", compose_metrics, answer);
}

void get_trace(exchange *self) {
    exchange_offload(self, "trace", compose_trace, answer);
}

void get_failures(exchange *self) {
    exchange_offload(self, "failures", compose_failures, answer);
}
