/* Running handlers in this process. */
#include <precedo/handler.h>

#include <errno.h>
#include <precedo/current.h>
#include <string.h>

#include "process/call.h"

static const precedo_handler *find_handler(const precedo_handler *handlers, const char *name) {
    if (!handlers || !name) return NULL;
    for (; handlers->name; handlers++)
        if (strcmp(handlers->name, name) == 0) return handlers;
    return NULL;
}

/* Makes what a handler left into what its caller was promised. */
static int settle_output(const char *name, int code, precedo_bytes **output) {
    if (!*output) {
        if (code != 0) return code;
        *output = precedo_bytes_create(NULL, 0);
        return *output ? 0 : precedo_fail(ENOMEM, "no memory for the output of \"%s\"", name);
    }
    const size_t size = (*output)->size;
    if (size <= PRECEDO_MAX_PAYLOAD) {
        ((char *)(*output)->data)[size] = '\0'; /* The handler may have lowered the size. */
        return code;
    }
    precedo_bytes_free(*output);
    *output = NULL;
    return precedo_fail(PRECEDO_TOO_LARGE, "the output of \"%s\" is %zu bytes, over the limit of %zu", name,
                        size, PRECEDO_MAX_PAYLOAD);
}

int precedo_handler_run(const precedo_handler *handlers, const precedo_call *call, precedo_bytes **output) {
    static const max_align_t no_input;
    const int fault = call_begin(call, output);
    if (fault) return fault;

    const precedo_handler *const handler = find_handler(handlers, call->handler);
    if (!handler || !handler->run)
        return precedo_fail(PRECEDO_UNKNOWN_HANDLER, "no handler is named \"%s\"", call->handler);
    const void *const input = call->size > 0 ? call->input : &no_input;
    return settle_output(handler->name, handler->run(handler->context, input, call->size, output), output);
}

static int run_here(const void *handlers, const precedo_call *call, precedo_bytes **output) {
    return precedo_handler_run(handlers, call, output);
}

precedo_status precedo_submit_call_sized(precedo_executor *executor, const precedo_handler *handlers,
                                         const precedo_call *call, const precedo_job *job, size_t size,
                                         precedo_future **out) {
    return call_submit((struct venue){executor, run_here, handlers}, call, job, size, out);
}
