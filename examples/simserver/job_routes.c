/* /jobs and /simulate. Each route reads from the bottom up: a step names the one above it. */
#include <limits.h>
#include <math.h>

#include "body.h"
#include "describe.h"
#include "id.h"
#include "routes.h"
#include "wait.h"

enum {
    STOP_WAIT_MS = 5000 /* Longer than a child process gets before it is killed. */
};

static precedo_status submit(exchange *self) {
    backend *jobs = self->server->backend;
    return jobs->methods->submit(jobs, &self->order, &self->future, self->error);
}

static precedo_status find(exchange *self) {
    backend *jobs = self->server->backend;
    return jobs->methods->find(jobs, self->order.id, &self->future, self->error);
}

static precedo_status locate(exchange *self) {
    const precedo_status status = precedo_future_position(self->future, &self->job.position);
    self->job.is_queued = status == PRECEDO_OK;
    return status == PRECEDO_TOO_LATE ? PRECEDO_OK : status;
}

static precedo_status reprioritise(exchange *self) {
    return precedo_future_set_priority(self->future, self->order.priority);
}

static precedo_status cancel(exchange *self) {
    self->job.was_cancelled = precedo_future_cancel(self->future, true);
    return PRECEDO_OK;
}

static json_t *description(exchange *self) {
    return describe_job(self->order.id, self->future, self->job.is_queued ? &self->job.position : NULL);
}

static void answer_located(exchange *self) {
    exchange_answer(self, STATUS_OK, description(self));
}

static void answer_with_state(exchange *self) {
    if (precedo_future_is_done(self->future))
        answer_located(self);
    else
        exchange_call(self, "position", locate, answer_located);
}

static void answer_with_error(exchange *self, http_status status, const char *error) {
    json_t *body = description(self);
    json_object_set_new(body, "error", json_string(error));
    exchange_answer(self, status, body);
}

/* Finding the job that the path names */

static void remember_found(exchange *self) {
    /* Another request may have found it meanwhile. */
    precedo_future *known = store_get(&self->server->jobs, self->order.id);
    if (known) {
        precedo_future_release(self->future);
        self->future = known;
    }
    if (known || store_add(&self->server->jobs, self->order.id, self->future))
        self->job.with_future(self);
    else
        exchange_refuse_for(self, PRECEDO_NO_RESOURCES);
}

static void with_job(exchange *self, exchange_step *next) {
    self->job.with_future = next;
    self->future = store_get(&self->server->jobs, self->order.id);
    if (self->future)
        next(self);
    else
        exchange_call(self, "find", find, remember_found);
}

/* Submitting a new one */

static void refuse_for_memory(exchange *self) {
    exchange_refuse_for(self, PRECEDO_NO_RESOURCES);
}

static void remember_submitted(exchange *self) {
    if (store_add(&self->server->jobs, self->order.id, self->future))
        self->job.with_future(self);
    else
        exchange_call(self, "cancel", cancel, refuse_for_memory);
}

static parameter priority_in(double *priority, bool required) {
    return (parameter){"priority", priority, INT_MIN, INT_MAX, .whole = true, .required = required};
}

/* `work_ms` is NAN if the client must give it. */
static void with_new_job(exchange *self, const char *label, double priority, double work_ms,
                         exchange_step *next) {
    double field = 0;
    double seed = 0;
    double start_within_ms = 0;
    double run_limit_ms = 0;
    const parameter members[] = {
        priority_in(&priority, false),
        {"work_ms", &work_ms, 0, MAX_WORK_MS, .required = isnan(work_ms)},
        {"field", &field, 0, UINT32_MAX, .whole = true},
        {"seed", &seed, 0, UINT32_MAX, .whole = true},
        {"start_within_ms", &start_within_ms, 1, MAX_LIMIT_MS, .whole = false},
        {"run_limit_ms", &run_limit_ms, 1, MAX_LIMIT_MS, .whole = false},
        {0},
    };
    if (!body_read(self, members)) return;
    self->order = (order){
        .id = self->server->next_id++,
        .label = label,
        .priority = (int)priority,
        .start_within = PRECEDO_MS(start_within_ms),
        .run_limit = PRECEDO_MS(run_limit_ms),
        .simulation = {.field = (uint32_t)field, .seed = (uint64_t)seed, .cpu_time = PRECEDO_MS(work_ms)},
    };
    self->job.with_future = next;
    exchange_call(self, "submit", submit, remember_submitted);
}

/* POST /jobs */

static void answer_with_id(exchange *self) {
    const id_text id = id_format(self->order.id);
    char location[sizeof "/jobs/" + sizeof id];
    snprintf(location, sizeof location, "/jobs/%s", id.chars);
    reply_header(self->request, "Location", location);
    exchange_answer(self, STATUS_ACCEPTED, json_pack("{ss}", "id", id.chars));
}

void post_job(exchange *self) {
    with_new_job(self, "job", PRECEDO_NORMAL, NAN, answer_with_id);
}

/* GET /jobs/ID */

static void wait_as_asked(exchange *self) {
    wait_for_job(self, self->job.wait_ms, answer_with_state);
}

void get_job(exchange *self) {
    if (body_read_query(self, &(parameter){"wait_ms", &self->job.wait_ms, 0, MAX_LIMIT_MS, .whole = false}))
        with_job(self, wait_as_asked);
}

/* PATCH /jobs/ID */

static void change_priority(exchange *self) {
    exchange_call(self, "set priority", reprioritise, answer_with_state);
}

void patch_job(exchange *self) {
    double priority = 0;
    if (!body_read(self, (const parameter[]){priority_in(&priority, true), {0}})) return;
    self->order.priority = (int)priority;
    with_job(self, change_priority);
}

/* DELETE /jobs/ID */

static void answer_cancel(exchange *self) {
    const bool is_done = precedo_future_is_done(self->future);
    if (precedo_future_is_cancelled(self->future))
        exchange_answer(self, STATUS_OK, description(self));
    else if (is_done)
        answer_with_error(self, STATUS_CONFLICT, "the job had already ended");
    else if (self->job.was_cancelled)
        exchange_answer(self, STATUS_ACCEPTED, description(self));
    else
        exchange_refuse(self, STATUS_UNAVAILABLE, "the cancel could not be confirmed");
}

static void wait_until_stopped(exchange *self) {
    wait_for_job(self, STOP_WAIT_MS, answer_cancel);
}

static void start_cancel(exchange *self) {
    exchange_call(self, "cancel", cancel, wait_until_stopped);
}

void delete_job(exchange *self) {
    with_job(self, start_cancel);
}

/* POST /simulate */

static void refuse_abandoned(exchange *self) {
    exchange_refuse(self, STATUS_UNAVAILABLE, "the run was cancelled, as %s",
                    self->server->phase == ABORTING ? "the server is shutting down" : "the client hung up");
}

static void answer_simulation(exchange *self) {
    switch (precedo_future_get_for(self->future, 0, NULL)) {
    case PRECEDO_TIMEOUT: exchange_call(self, "cancel", cancel, refuse_abandoned); break;
    case PRECEDO_OK: exchange_answer(self, STATUS_OK, description(self)); break;
    case PRECEDO_CANCELLED:
    case PRECEDO_EXPIRED: answer_with_error(self, STATUS_UNAVAILABLE, "the run was called off"); break;
    default: answer_with_error(self, STATUS_FAULT, "the run failed");
    }
}

static void wait_for_simulation(exchange *self) {
    wait_for_job(self, INFINITY, answer_simulation);
}

void post_simulate(exchange *self) {
    with_new_job(self, "simulate", PRECEDO_INTERACTIVE, 20, wait_for_simulation);
}
