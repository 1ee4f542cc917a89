#include "compose/callback.h"

#include <precedo/compose.h>

#include "compose/listen.h"
#include "core/registry.h"

struct callback {
    struct listener listener;
    precedo_done_fn *on_done;
    void *context;
};

static void call_back(struct listener *listener, precedo_future *job, enum job_event event) {
    (void)event;
    const struct callback callback = *CONTAINER_OF(listener, struct callback, listener);
    pool_free(listener);
    callback.on_done(callback.context, job);
}

struct listener *callback_create(const precedo_future *job, precedo_done_fn *on_done, void *context) {
    struct callback *const callback = alloc_beside(job, sizeof *callback);
    if (!callback) return NULL;
    *callback = (struct callback){{.notify = call_back, .events = JOB_CALLBACK}, on_done, context};
    return &callback->listener;
}

precedo_status precedo_future_on_done(precedo_future *future, precedo_done_fn *on_done, void *context) {
    const precedo_status status = on_done ? future_check(future) : PRECEDO_INVALID;
    if (status != PRECEDO_OK) return status;
    if (!job_is_final(future)) {
        struct listener *const listener = callback_create(future, on_done, context);
        if (!listener) return PRECEDO_NO_RESOURCES;
        if (listen_unless_final(future, listener)) return PRECEDO_OK;
        pool_free(listener);
    }
    job_retain(future); /* The callback may release the caller's reference, and go on using the future. */
    on_done(context, future);
    job_release(future);
    return PRECEDO_OK;
}
