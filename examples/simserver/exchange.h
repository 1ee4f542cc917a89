/* One request, from its arrival to its answer.
 *
 * A route is a chain of steps. Each step ends by answering, by waiting, or by handing a task to a helper
 * thread and naming the step that follows. So one thread at a time has the exchange, and it needs no lock. */
#ifndef SIMSERVER_EXCHANGE_H
#define SIMSERVER_EXCHANGE_H

#include "reply.h"
#include "server.h"

typedef struct exchange exchange;

/* Runs on the loop. */
typedef void exchange_step(exchange *self);

/* May block, and must not touch `request`. Unless it returns PRECEDO_OK, the client gets an error and no
 * step follows. */
typedef precedo_status exchange_task(exchange *self);

struct exchange {
    recipient task_ended;
    server *server;
    struct evhttp_request *request;
    exchange_task *task;
    exchange_step *next;
    precedo_status task_status;
    char error[PRECEDO_ERROR_SIZE]; /* A task's own words for its status, if it has any. */

    /* What steps and tasks pass on. */
    order order;
    precedo_future *future; /* Released with the exchange. */
    union {
        struct {
            exchange_step *with_future;
            double wait_ms;
            bool is_queued;
            size_t position;
            bool was_cancelled;
        } job;
        struct {
            size_t runs;
            size_t cancelled;
            update_counts counts;
        } update;
        struct {
            const char *type;
            char *text;
            size_t size;
        } report;
    };
};

/* NULL, with the request answered, if memory ran out. */
exchange *exchange_begin(server *owner, struct evhttp_request *request);

/* These answer, and free the exchange. The first two take their body. */
void exchange_answer(exchange *self, http_status status, json_t *body);
void exchange_answer_bytes(exchange *self, const char *type, char *body, size_t size);
void exchange_refuse(exchange *self, http_status status, const char *format, ...) PRECEDO_PRINTF(3, 4);
void exchange_refuse_for(exchange *self, precedo_status cause);

/* Runs the task on a helper, as urgently as the order says. */
void exchange_offload(exchange *self, const char *label, exchange_task *task, exchange_step *next);

/* The same, but after all earlier tasks that were put in line have ended. */
void exchange_offload_in_line(exchange *self, const char *label, exchange_task *task, exchange_step *next);

/* For a call about one job: offloads it if the backend is remote, and otherwise makes it at once. */
void exchange_call(exchange *self, const char *label, exchange_task *task, exchange_step *next);

#endif
