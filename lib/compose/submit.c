#include "compose/submit.h"

#include "base/inlining.h"
#include "base/sized.h"
#include "compose/callback.h"
#include "compose/completions.h"
#include "compose/dependent.h"
#include "compose/group.h"
#include "core/registry.h"

/* What a description asks for beyond the core. Each is NULL if it does not. */
struct extras {
    struct dependent *dependent;
    struct listener *member;
    struct listener *delivery;
    struct listener *callback;
};

static precedo_status check(const precedo_executor *executor, const precedo_job *wanted,
                            struct job_role role) {
    const precedo_status status = executor_check(executor);
    if (status != PRECEDO_OK) return status;
    if (wanted->after_count && (role.kind || role.internal || role.place != PLACE_QUEUED))
        return PRECEDO_INVALID;
    if (wanted->completions && pool_is_inherited(wanted->completions)) return PRECEDO_FORKED;
    return wanted->group ? group_check_for(wanted->group, executor) : PRECEDO_OK;
}

static bool add(precedo_future *job, struct listener **slot, struct listener *listener) {
    *slot = listener;
    if (listener) job_add_listener(job, listener);
    return listener != NULL;
}

static bool add_listeners(precedo_future *job, const precedo_job *wanted, struct extras *extras) {
    if (wanted->group && !add(job, &extras->member, member_create(wanted->group, job))) return false;
    if (wanted->completions &&
        !add(job, &extras->delivery, delivery_create(job, wanted->completions, wanted->context)))
        return false;
    if (extras->delivery) job_retain_unshared(job);
    return !wanted->on_done ||
           add(job, &extras->callback, callback_create(job, wanted->on_done, wanted->context));
}

OUT_OF_LINE static void discard(const struct extras *extras) {
    if (extras->dependent) dependent_discard(extras->dependent);
    if (extras->member) member_discard(extras->member);
    if (extras->delivery) delivery_discard(extras->delivery);
    if (extras->callback) pool_free(extras->callback);
}

static precedo_status create_and_submit(precedo_executor *executor, const precedo_job *description,
                                        struct job_role role, struct listener *listener,
                                        struct extras *extras, precedo_future **out) {
    if (extras->dependent) role = dependent_role(extras->dependent);
    precedo_future *job = NULL;
    const precedo_status status = job_create(executor, description, role, &job);
    if (status != PRECEDO_OK) return status;
    if (listener) job_add_listener(job, listener);
    if (!add_listeners(job, description, extras)) {
        job_free(job);
        return PRECEDO_NO_RESOURCES;
    }
    return extras->dependent ? dependent_submit(extras->dependent, job, description, out)
                             : job_submit(job, description, role, out);
}

OUT_OF_LINE HOT_PATH precedo_status compose_submit(precedo_executor *executor, const precedo_job *description,
                                                   struct job_role role, struct listener *listener,
                                                   precedo_future **out) {
    precedo_group *const group = description->group; /* The job may free its own description. */
    struct extras extras = {0};
    precedo_status status = check(executor, description, role);
    if (status == PRECEDO_OK && description->after_count)
        status = dependent_create(executor, description, &extras.dependent);
    if (out) *out = NULL; /* Not before, as it may point into `after`. */
    if (status == PRECEDO_OK) status = create_and_submit(executor, description, role, listener, &extras, out);
    if (status != PRECEDO_OK)
        discard(&extras);
    else if (group)
        member_announce(group);
    return status;
}

precedo_status precedo_submit_job_sized(precedo_executor *executor, const precedo_job *job, size_t size,
                                        precedo_future **out) {
    if (job && size == sizeof *job) return compose_submit(executor, job, (struct job_role){0}, NULL, out);
    precedo_job description;
    if (job && sized_copy(&description, sizeof description, job, size))
        return compose_submit(executor, &description, (struct job_role){0}, NULL, out);
    if (out) *out = NULL;
    return PRECEDO_INVALID;
}
