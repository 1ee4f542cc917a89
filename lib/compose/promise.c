/* A promise's future is an external job of the executor that has no workers. */
#include <precedo/promise.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/pool.h"
#include "base/sized.h"
#include "core/ending.h"
#include "core/lane.h"
#include "core/registry.h"
#include "core/submit.h"

/* It lasts as long as its future, to which its owner has a reference. */
struct precedo_promise {
    struct job_kind kind;
    precedo_future *future;
    precedo_promise_hooks hooks;
    const precedo_promise_hooks *given_hooks; /* Only compared. */
    void *context;
    shared_u32 attempts; /* The one field that changes: written locked, and RELAXED as it is only shown. */
};

static precedo_promise *promise_of(const precedo_future *future) {
    return CONTAINER_OF(job_kind(future), precedo_promise, kind);
}

static precedo_status promise_check(const precedo_promise *promise) {
    return future_check(promise ? promise->future : NULL);
}

/* The future's side */

/* Locked. */
static bool is_waiting(const precedo_future *future) {
    return job_place(future) == PLACE_EXTERNAL && !job_has(future, JOB_STARTED);
}

static precedo_status check_is_waiting(const precedo_future *future) {
    struct lane *const lane = job_lock(future);
    const bool waiting = is_waiting(future);
    lane_unlock(lane);
    return waiting ? PRECEDO_OK : PRECEDO_TOO_LATE;
}

static bool cancel(precedo_future *future, bool interrupt) {
    const precedo_promise *const promise = promise_of(future);
    if (promise->hooks.cancel) return promise->hooks.cancel(promise->context, interrupt);
    struct lane *const lane = job_lock(future);
    const bool cancelled = (interrupt || is_waiting(future)) && job_cancel_locked(future, interrupt);
    lane_unlock(lane);
    chores_run();
    return cancelled;
}

static precedo_status set_priority(precedo_future *future, int priority) {
    precedo_promise *const promise = promise_of(future);
    const precedo_status status = promise->hooks.set_priority
                                      ? promise->hooks.set_priority(promise->context, priority)
                                      : check_is_waiting(future);
    if (status == PRECEDO_OK) precedo_promise_set_priority(promise, priority);
    return status;
}

static precedo_status position(const precedo_future *future, size_t *ahead) {
    const precedo_promise *const promise = promise_of(future);
    return promise->hooks.position ? promise->hooks.position(promise->context, ahead)
                                   : check_is_waiting(future);
}

static unsigned attempts_begun(const precedo_future *future) {
    return u32_load(&promise_of(future)->attempts, RELAXED);
}

static bool needs_this_thread(const precedo_future *future) {
    const precedo_promise *const promise = promise_of(future);
    return promise->hooks.needs_this_thread && promise->hooks.needs_this_thread(promise->context);
}

static void destroy(precedo_future *future) {
    precedo_promise *const promise = promise_of(future);
    if (promise->hooks.drop_context) promise->hooks.drop_context(promise->context);
    pool_free(promise);
}

static const struct job_methods promise_methods = {
    .cancel = cancel,
    .set_priority = set_priority,
    .position = position,
    .attempts = attempts_begun,
    .needs_this_thread = needs_this_thread,
    .destroy = destroy,
};

void *precedo_promise_context(const precedo_future *future, const precedo_promise_hooks *hooks) {
    if (!future || job_methods(future) != &promise_methods) return NULL;
    return promise_of(future)->given_hooks == hooks ? promise_of(future)->context : NULL;
}

/* Making */

static precedo_status make_future(precedo_promise *promise, const precedo_promise_options *options) {
    const precedo_job description = {.priority = options->priority,
                                     .drop_result = options->drop_result,
                                     .label = options->label,
                                     .tag = options->tag};
    const struct job_role role = {.kind = &promise->kind, .place = PLACE_EXTERNAL, .internal = true};
    precedo_future *job = NULL;
    const precedo_status status = job_create(registry_executor_of_promises(), &description, role, &job);
    return status == PRECEDO_OK ? job_submit(job, &description, role, &promise->future) : status;
}

precedo_status precedo_promise_create_sized(const precedo_promise_options *options, size_t size,
                                            size_t hooks_size, precedo_promise **promise,
                                            precedo_future **future) {
    if (promise) *promise = NULL;
    if (future) *future = NULL;
    precedo_promise_options chosen;
    precedo_promise_hooks hooks;
    if (!promise || !future || !sized_copy(&chosen, sizeof chosen, options, size) ||
        !sized_copy(&hooks, sizeof hooks, chosen.hooks, hooks_size))
        return PRECEDO_INVALID;

    precedo_promise *const made = pool_alloc(POOL_ORDINARY, sizeof *made);
    if (!made) return PRECEDO_NO_RESOURCES;
    *made = (precedo_promise){
        .kind = {&promise_methods}, .hooks = hooks, .given_hooks = chosen.hooks, .context = chosen.context};
    const precedo_status status = make_future(made, &chosen);
    if (status != PRECEDO_OK) {
        pool_free(made);
        return status;
    }
    job_retain(made->future);
    *promise = made;
    *future = made->future;
    return PRECEDO_OK;
}

/* The owner's side */

/* The locked lane of a future that has not ended, or NULL. */
static struct lane *lock_if_pending(const precedo_promise *promise) {
    if (promise_check(promise) != PRECEDO_OK || job_is_final(promise->future)) return NULL;
    struct lane *const lane = job_lock(promise->future);
    if (job_place(promise->future) == PLACE_EXTERNAL) return lane;
    lane_unlock(lane);
    return NULL;
}

/* Takes the message and the result. A callback may release the promise, so it is not used afterwards. */
static precedo_status end(const precedo_promise *promise, struct outcome outcome, char *message,
                          void *result) {
    struct lane *const lane = lock_if_pending(promise);
    if (!lane) {
        free(message);
        void (*const drop_result)(void *) = job_details(promise->future)->drop_result;
        if (result && drop_result) drop_result(result);
        return PRECEDO_TOO_LATE;
    }
    job_end(promise->future, outcome, message, result);
    lane_unlock(lane);
    chores_run();
    return PRECEDO_OK;
}

static struct outcome failure_with(int code) {
    return (struct outcome){PRECEDO_FAILED, code ? code : -1};
}

static bool is_final_status(precedo_status status) {
    return status == PRECEDO_OK || (status >= PRECEDO_FAILED && status <= PRECEDO_FULL);
}

precedo_status precedo_promise_complete(precedo_promise *promise, precedo_status status, int code,
                                        const char *message, void *result) {
    const precedo_status check = is_final_status(status) ? promise_check(promise) : PRECEDO_INVALID;
    if (check != PRECEDO_OK) return check;
    if (status != PRECEDO_FAILED) return end(promise, (struct outcome){.status = status}, NULL, result);
    return end(promise, failure_with(code), message ? strdup(message) : NULL, result);
}

precedo_status precedo_promise_resolve(precedo_promise *promise, void *result) {
    return precedo_promise_complete(promise, PRECEDO_OK, 0, NULL, result);
}

precedo_status precedo_promise_fail(precedo_promise *promise, int code, const char *format, ...) {
    const precedo_status status = promise_check(promise);
    if (status != PRECEDO_OK) return status;
    char *message = NULL;
    va_list values;
    va_start(values, format);
    if (format && vasprintf(&message, format, values) < 0) message = NULL;
    va_end(values);
    return end(promise, failure_with(code), message, NULL);
}

void precedo_promise_release(precedo_promise *promise) {
    if (promise_check(promise) != PRECEDO_OK) return;
    end(promise, (struct outcome){.status = PRECEDO_CANCELLED}, NULL, NULL);
    job_release(promise->future);
}

precedo_future *precedo_promise_future(const precedo_promise *promise) {
    return promise ? promise->future : NULL;
}

void precedo_promise_set_running(precedo_promise *promise, bool running, unsigned attempts) {
    struct lane *const lane = lock_if_pending(promise);
    if (!lane) return;
    job_set_flag(promise->future, JOB_STARTED, running);
    u32_store(&promise->attempts, attempts, RELAXED);
    lane_unlock(lane);
}

void precedo_promise_set_progress(precedo_promise *promise, double fraction) {
    struct lane *const lane = lock_if_pending(promise);
    if (!lane) return;
    job_set_progress(promise->future, fraction);
    lane_unlock(lane);
}

void precedo_promise_set_priority(precedo_promise *promise, int priority) {
    struct lane *const lane = lock_if_pending(promise);
    if (!lane) return;
    promise->future->item.priority = priority;
    lane_unlock(lane);
}
