#include "cluster/remote.h"

/* PRECEDO_OK if the server did it, and PRECEDO_TOO_LATE if the job is past that. */
static precedo_status steer(struct remote *remote, enum verb verb, int priority, size_t *ahead) {
    struct call call = {.script = SCRIPT_STEER, .persist_for = PRECEDO_FOREVER};
    pack_number(&call.request, 1, verb);
    pack_number(&call.request, 4, (uint32_t)priority);
    pack_identity(&call.request, remote->identity);
    const precedo_status status = server_call(remote->watchlist->server, &call, NULL);

    struct unpacker reply = {.rest = reply_text(call.reply)};
    const enum verdict verdict = (enum verdict)unpack_number(&reply, 1);
    const size_t position = (size_t)unpack_number(&reply, 8);
    if (ahead) *ahead = position;
    /* The cancel that a repeat finds is taken to be its own first try. */
    const bool done = verdict == VERDICT_DONE ||
                      (verdict == VERDICT_CANCELLED_BEFORE && call.repeated && verb <= VERB_INTERRUPT);
    struct notice notice;
    if (done && unpack_notice(&reply, &notice)) watchlist_apply_to(remote, &notice);
    call_clear(&call);

    if (status != PRECEDO_OK) return status;
    if (!done) watchlist_doubt(remote); /* The server may have forgotten the job. */
    return done ? PRECEDO_OK : PRECEDO_TOO_LATE;
}

static bool cancel(void *remote, bool interrupt) {
    return steer(remote, interrupt ? VERB_INTERRUPT : VERB_CANCEL, 0, NULL) == PRECEDO_OK;
}

static precedo_status set_priority(void *remote, int priority) {
    return steer(remote, VERB_SET_PRIORITY, priority, NULL);
}

static precedo_status position(void *remote, size_t *ahead) {
    return steer(remote, VERB_POSITION, 0, ahead);
}

static bool needs_this_thread(void *remote) {
    return watchlist_is_delivered_here(((const struct remote *)remote)->watchlist);
}

static const precedo_promise_hooks hooks = {
    .cancel = cancel,
    .set_priority = set_priority,
    .position = position,
    .needs_this_thread = needs_this_thread,
    .drop_context = watchlist_drop_remote,
};

struct remote *remote_enter(struct watchlist *watchlist, struct identity identity, int priority,
                            const char *label, uint64_t tag) {
    const precedo_promise_options options = {
        .priority = priority, .drop_result = precedo_bytes_free, .label = label, .tag = tag, .hooks = &hooks};
    return watchlist_enter(watchlist, identity, options);
}

struct remote *remote_adopt(struct watchlist *watchlist, struct span id, const struct notice *notice) {
    struct about about;
    read_about(notice->about, &about);
    struct remote *const remote = remote_enter(watchlist, (struct identity){id, notice->stamp},
                                               notice->priority, about.label, about.tag);
    if (remote) watchlist_apply_to(remote, notice);
    return remote;
}

const char *precedo_cluster_id(const precedo_future *future) {
    const struct remote *const remote = precedo_promise_context(future, &hooks);
    return remote ? remote->id_text : NULL;
}
