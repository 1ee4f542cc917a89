#include "compose/submit.h"

#include "base/sized.h"
#include "compose/callback.h"
#include "compose/completions.h"

/* The listeners that a description asks for. Each is NULL if it does not. */
struct extras {
    struct listener *delivery;
    struct listener *callback;
};

static bool add(precedo_future *job, struct listener **slot, struct listener *listener) {
    *slot = listener;
    if (listener) job_add_listener(job, listener);
    return listener != NULL;
}

static bool add_extras(precedo_future *job, const precedo_job *wanted, struct extras *extras) {
    if (wanted->completions &&
        !add(job, &extras->delivery, delivery_create(job, wanted->completions, wanted->context)))
        return false;
    return !wanted->on_done ||
           add(job, &extras->callback, callback_create(job, wanted->on_done, wanted->context));
}

static void discard_extras(const struct extras *extras) {
    if (extras->delivery) delivery_discard(extras->delivery);
    if (extras->callback) pool_free(extras->callback);
}

precedo_status compose_submit(precedo_executor *executor, const precedo_job *description,
                              struct job_role role, struct listener *listener, precedo_future **out) {
    if (out) *out = NULL;
    if (description->completions && pool_is_inherited(description->completions)) return PRECEDO_FORKED;
    precedo_future *job = NULL;
    precedo_status status = job_create(executor, description, role, &job);
    if (status != PRECEDO_OK) return status;
    if (listener) job_add_listener(job, listener);

    struct extras extras = {0};
    if (add_extras(job, description, &extras)) {
        status = job_submit(job, description, role, out);
    } else {
        job_free(job);
        status = PRECEDO_NO_RESOURCES;
    }
    if (status != PRECEDO_OK) discard_extras(&extras);
    return status;
}

precedo_status precedo_submit_job_sized(precedo_executor *executor, const precedo_job *job, size_t size,
                                        precedo_future **out) {
    if (job && size == sizeof *job) return compose_submit(executor, job, (struct job_role){0}, NULL, out);
    if (out) *out = NULL;
    precedo_job description;
    if (!job || !sized_copy(&description, sizeof description, job, size)) return PRECEDO_INVALID;
    return compose_submit(executor, &description, (struct job_role){0}, NULL, out);
}
