#include "process/call.h"

#include <errno.h>
#include <precedo/current.h>
#include <stdlib.h>
#include <string.h>

#include "base/sized.h"

static bool is_well_formed(const precedo_call *call) {
    if (!call || !call->handler || (!call->input && call->size > 0)) return false;
    const size_t length = strnlen(call->handler, PRECEDO_MAX_HANDLER_NAME + 1);
    return length > 0 && length <= PRECEDO_MAX_HANDLER_NAME;
}

int call_begin(const precedo_call *call, precedo_bytes **output) {
    if (!output) return precedo_fail(EINVAL, "a call needs a place for its output");
    *output = NULL;
    if (!is_well_formed(call))
        return precedo_fail(EINVAL, "a call needs its input, and a handler's name of 1 to %d bytes",
                            PRECEDO_MAX_HANDLER_NAME);
    if (call->size > PRECEDO_MAX_PAYLOAD)
        return precedo_fail(PRECEDO_TOO_LARGE, "the input for \"%s\" is %zu bytes, over the limit of %zu",
                            call->handler, call->size, PRECEDO_MAX_PAYLOAD);
    return 0;
}

/* The `arg` of a job that carries a call. */
struct call_job {
    struct venue venue;
    precedo_call call;

    /* The submitter's own, which the job's fields had to give way to. */
    void *arg;
    bool (*retry_if)(void *arg, precedo_status status, int code);
    void (*drop_arg)(void *arg);

    _Alignas(max_align_t) char copies[]; /* The input and the name, each with a zero byte. */
};

static struct call_job *call_job_create(struct venue venue, const precedo_call *call,
                                        const precedo_job *job) {
    const size_t name_size = strlen(call->handler) + 1;
    struct call_job *const self = malloc(sizeof *self + call->size + 1 + name_size);
    if (!self) return NULL;

    char *const input = self->copies;
    char *const name = input + call->size + 1;
    *self = (struct call_job){.venue = venue,
                              .call = {.handler = name, .input = input, .size = call->size},
                              .arg = job->arg,
                              .retry_if = job->retry_if,
                              .drop_arg = job->drop_arg};
    if (call->size > 0) memcpy(input, call->input, call->size);
    input[call->size] = '\0';
    memcpy(name, call->handler, name_size);
    return self;
}

static int call_job_run(void *arg, void **result) {
    const struct call_job *const self = arg;
    precedo_bytes *output = NULL;
    const int code = self->venue.run(self->venue.place, &self->call, &output);
    *result = output;
    return code;
}

static bool call_job_retry_if(void *arg, precedo_status status, int code) {
    const struct call_job *const self = arg;
    return self->retry_if(self->arg, status, code);
}

static void call_job_drop(void *arg) {
    struct call_job *const self = arg;
    if (self->drop_arg) self->drop_arg(self->arg);
    free(self);
}

precedo_status call_submit(struct venue venue, const precedo_call *call, const precedo_job *job,
                           size_t job_size, precedo_future **out) {
    if (out) *out = NULL;
    precedo_job carrier;
    if (!sized_copy(&carrier, sizeof carrier, job, job_size) || carrier.run || carrier.drop_result)
        return PRECEDO_INVALID;
    if (!venue.place || !is_well_formed(call) || call->size > PRECEDO_MAX_PAYLOAD) return PRECEDO_INVALID;

    struct call_job *const self = call_job_create(venue, call, &carrier);
    if (!self) return PRECEDO_NO_RESOURCES;
    carrier.run = call_job_run;
    carrier.arg = self;
    carrier.drop_arg = call_job_drop;
    carrier.drop_result = precedo_bytes_free;
    if (carrier.retry_if) carrier.retry_if = call_job_retry_if;
    if (!carrier.label) carrier.label = call->handler;

    const precedo_status status = precedo_submit_job(venue.executor, &carrier, out);
    if (status != PRECEDO_OK) free(self);
    return status;
}
