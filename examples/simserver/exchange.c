#include "exchange.h"

#include <event2/bufferevent.h>
#include <stdarg.h>
#include <stdlib.h>

/* When the helpers are all stuck on an unreachable queue, clients hear so instead of piling up. */
#define LONGEST_WAIT_FOR_A_HELPER PRECEDO_SECONDS(10)

exchange *exchange_begin(server *owner, struct evhttp_request *request) {
    exchange *self = calloc(1, sizeof *self);
    if (!self) {
        reply_json(request, STATUS_FAULT, NULL);
        return NULL;
    }
    self->server = owner;
    self->request = request;
    owner->unanswered++;
    /* After a request with no body libevent 2.1 goes on reading. It would time a long wait out, and exit if
     * the client sent more. */
    bufferevent_disable(evhttp_connection_get_bufferevent(evhttp_request_get_connection(request)), EV_READ);
    if (owner->phase != SERVING) reply_header(request, "Connection", "close");
    return self;
}

static void end(exchange *self) {
    self->server->unanswered--;
    precedo_future_release(self->future);
    free(self);
}

void exchange_answer(exchange *self, http_status status, json_t *body) {
    reply_json(self->request, status, body);
    end(self);
}

void exchange_answer_bytes(exchange *self, const char *type, char *body, size_t size) {
    reply_bytes(self->request, STATUS_OK, type, body, size);
    end(self);
}

void exchange_refuse(exchange *self, http_status status, const char *format, ...) {
    char message[2 * PRECEDO_ERROR_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    exchange_answer(self, status, json_pack("{so}", "error", reply_text(message)));
}

static const char *explain(precedo_status cause) {
    switch (cause) {
    case PRECEDO_FULL: return "the queue is full";
    case PRECEDO_SHUTDOWN: return "the server is shutting down";
    case PRECEDO_EXPIRED: return "the server is too busy";
    case PRECEDO_TOO_LATE: return "the job is already running or over";
    case PRECEDO_NOT_FOUND: return "no such job, or it ended too long ago";
    default: return precedo_status_string(cause);
    }
}

void exchange_refuse_for(exchange *self, precedo_status cause) {
    const http_status status = cause == PRECEDO_NOT_FOUND  ? STATUS_NOT_FOUND
                               : cause == PRECEDO_TOO_LATE ? STATUS_CONFLICT
                                                           : STATUS_UNAVAILABLE;
    exchange_refuse(self, status, "%s", *self->error ? self->error : explain(cause));
}

static void carry_on(exchange *self, precedo_status status, exchange_step *next) {
    if (status == PRECEDO_OK)
        next(self);
    else
        exchange_refuse_for(self, status);
}

static int run_task(void *arg, void **result) {
    (void)result;
    exchange *self = arg;
    self->task_status = self->task(self);
    return 0;
}

static void task_ended(recipient *to, precedo_future *future) {
    exchange *self = (exchange *)to;
    const precedo_status ran = precedo_future_get_for(future, 0, NULL);
    carry_on(self, ran == PRECEDO_OK ? self->task_status : ran, self->next);
}

static precedo_job prepare(exchange *self, const char *label, exchange_task *task, exchange_step *next) {
    self->task_ended.receive = task_ended;
    self->task = task;
    self->next = next;
    return (precedo_job){
        .run = run_task,
        .arg = self,
        .label = label,
        .tag = self->order.id,
        .priority = self->order.priority,
        .start_within = LONGEST_WAIT_FOR_A_HELPER,
        .completions = self->server->delivery.queue,
        .context = self,
    };
}

void exchange_offload(exchange *self, const char *label, exchange_task *task, exchange_step *next) {
    const precedo_job job = prepare(self, label, task, next);
    const precedo_status status = precedo_submit_job(self->server->helpers, &job, NULL);
    if (status != PRECEDO_OK) exchange_refuse_for(self, status);
}

void exchange_offload_in_line(exchange *self, const char *label, exchange_task *task, exchange_step *next) {
    server *owner = self->server;
    precedo_future *before = owner->last_in_line;
    precedo_job job = prepare(self, label, task, next);
    job.after = &before;
    job.after_count = before ? 1 : 0;
    job.after_rule = PRECEDO_AFTER_ANY_ENDING;

    precedo_future *future;
    const precedo_status status = precedo_submit_job(owner->helpers, &job, &future);
    if (status != PRECEDO_OK) {
        exchange_refuse_for(self, status);
        return;
    }
    owner->last_in_line = future;
    precedo_future_release(before);
}

void exchange_call(exchange *self, const char *label, exchange_task *task, exchange_step *next) {
    if (self->server->backend->is_remote)
        exchange_offload(self, label, task, next);
    else
        carry_on(self, task(self), next);
}
