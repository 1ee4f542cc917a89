#include "describe.h"

#include "id.h"
#include "reply.h"

static const char *state_of(precedo_status ending) {
    switch (ending) {
    case PRECEDO_OK: return "succeeded";
    case PRECEDO_CANCELLED: return "cancelled";
    case PRECEDO_EXPIRED: return "expired";
    default: return "failed";
    }
}

static json_t *message_of(precedo_status ending, const char *own_words) {
    switch (ending) {
    case PRECEDO_EXPIRED: return json_string("it did not start within start_within_ms");
    case PRECEDO_OVERRAN: return json_string("it ran for longer than run_limit_ms");
    default: return reply_text(*own_words ? own_words : precedo_status_string(ending));
    }
}

/* Only jobs that ran on this machine are timed here. */
static json_t *times_of(const precedo_future *future) {
    const precedo_duration ran = precedo_future_run_time(future);
    if (ran == 0) return json_object();
    return json_pack("{sf sf}", "waited_ms", (double)precedo_future_wait_time(future) / 1e6, "ran_ms",
                     (double)ran / 1e6);
}

static json_t *state_and_details(precedo_future *future, const size_t *position) {
    void *result;
    const precedo_status status = precedo_future_get_for(future, 0, &result);
    if (status == PRECEDO_TIMEOUT && position)
        return json_pack("{ss sI}", "state", "queued", "position", (json_int_t)*position);
    if (status == PRECEDO_TIMEOUT)
        return json_pack("{ss sf}", "state", "running", "progress", precedo_future_progress(future));
    if (status != PRECEDO_OK)
        return json_pack("{ss so}", "state", state_of(status), "message",
                         message_of(status, precedo_future_message(future)));
    const precedo_bytes *output = result;
    return json_pack("{ss so}", "state", state_of(status), "result",
                     json_loadb(output->data, output->size, 0, NULL));
}

static json_t *merge(json_t *object, json_t *more) {
    const int failed = json_object_update(object, more);
    json_decref(more);
    if (!failed) return object;
    json_decref(object);
    return NULL;
}

json_t *describe_job(uint64_t id, precedo_future *future, const size_t *position) {
    const id_text text = id_format(id);
    json_t *job = json_pack("{ss si}", "id", text.chars, "priority", precedo_future_priority(future));
    return merge(merge(job, state_and_details(future, position)), times_of(future));
}

json_t *describe_failure(const precedo_failure *failure) {
    const id_text tag = id_format(failure->tag);
    return json_pack("{sI so ss si ss so}", "number", (json_int_t)failure->number, "label",
                     reply_text(failure->label), "tag", tag.chars, "priority", failure->priority, "state",
                     state_of(failure->status), "message", message_of(failure->status, failure->message));
}
