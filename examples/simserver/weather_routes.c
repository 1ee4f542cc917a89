/* /weather: a batch of runs that replaces the batch before it. It is too much work for the loop, and updates
 * must not overlap, so all of it goes through the helpers' line. */
#include "body.h"
#include "routes.h"

static precedo_status replace_update(exchange *self) {
    backend *jobs = self->server->backend;
    precedo_status status = jobs->methods->cancel_update(jobs, &self->update.cancelled);
    if (status != PRECEDO_OK) return status;

    status = jobs->methods->start_update(jobs, &self->order, self->update.runs, self->error);
    size_t partial; /* A refused update should leave nothing behind. */
    if (status != PRECEDO_OK) jobs->methods->cancel_update(jobs, &partial);
    return status;
}

static void answer_replaced(exchange *self) {
    exchange_answer(self, STATUS_ACCEPTED,
                    json_pack("{sI sI}", "queued", (json_int_t)self->update.runs, "cancelled",
                              (json_int_t)self->update.cancelled));
}

void post_weather(exchange *self) {
    double runs = 0;
    double work_ms = 2000;
    double seed = 0;
    const parameter members[] = {
        {"runs", &runs, 0, (double)self->server->settings->executor.max_queued, .whole = true,
         .required = true},
        {"work_ms", &work_ms, 0, MAX_WORK_MS, .whole = false},
        {"seed", &seed, 0, UINT32_MAX, .whole = true},
        {0},
    };
    if (!body_read(self, members)) return;
    self->update.runs = (size_t)runs;
    self->order = (order){
        .label = "weather",
        .priority = PRECEDO_BATCH,
        .simulation = {.seed = (uint64_t)seed, .cpu_time = PRECEDO_MS(work_ms)},
    };
    exchange_offload_in_line(self, "replace update", replace_update, answer_replaced);
}

static precedo_status count_update(exchange *self) {
    backend *jobs = self->server->backend;
    self->update.counts = jobs->methods->count_update(jobs);
    return PRECEDO_OK;
}

static void answer_counts(exchange *self) {
    const update_counts counts = self->update.counts;
    exchange_answer(self, STATUS_OK,
                    json_pack("{sI sI sI sI}", "unfinished", (json_int_t)counts.unfinished, "succeeded",
                              (json_int_t)counts.succeeded, "failed", (json_int_t)counts.failed, "cancelled",
                              (json_int_t)counts.cancelled));
}

void get_weather(exchange *self) {
    exchange_offload_in_line(self, "count update", count_update, answer_counts);
}
