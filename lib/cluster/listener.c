#include "cluster/listener.h"

#include <stdio.h>

#include "cluster/error.h"
#include "os/bell.h"

void listener_init(struct listener *listener, struct watchlist *watchlist) {
    *listener = (struct listener){
        .watchlist = watchlist,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .subscription.endpoint = server_endpoint(watchlist->server),
        .contact.server = watchlist->server,
        .tick_at = NEVER,
    };
}

static void apply_message(struct listener *listener, struct reply message) {
    struct unpacker notices = {.rest = reply_part(message, 2)};
    for (struct notice notice; notices.rest.size > 0 && unpack_notice(&notices, &notice);)
        watchlist_apply(listener->watchlist, &notice);
    reply_free(message);
}

/* Applies the messages that have been read. */
static precedo_status deliver(struct listener *listener, char *error) {
    for (;;) {
        struct reply message;
        const precedo_status status = connection_take(&listener->subscription, &message, error);
        if (!message.redis) return status;
        apply_message(listener, message);
    }
}

/* Applies all that has been published so far, which comes ahead of the answer to a ping. */
static precedo_status catch_up(struct listener *listener, char *error) {
    precedo_status status =
        connection_put_command(&listener->subscription, (const char *[]){"PING", NULL}, error);
    for (bool answered = false; status == PRECEDO_OK && !answered;) {
        struct reply message = {0};
        status = connection_await(&listener->subscription, &message, error);
        if (status != PRECEDO_OK) return status;
        answered = span_equal(reply_part(message, 0), span_of("pong"));
        apply_message(listener, message);
    }
    return status == PRECEDO_OK ? deliver(listener, error) : status;
}

static precedo_status subscribe(struct listener *listener, char *error) {
    struct connection *const subscription = &listener->subscription;
    char channel[KEY_SIZE];
    snprintf(channel, sizeof channel, "%s:to:%s", subscription->endpoint->key, listener->watchlist->name);

    struct reply reply = {0};
    precedo_status status = connection_open(subscription, error);
    if (status == PRECEDO_OK)
        status = connection_put_command(subscription, (const char *[]){"SUBSCRIBE", channel, NULL}, error);
    if (status == PRECEDO_OK) status = connection_await(subscription, &reply, error);
    if (status != PRECEDO_OK) return status;
    reply_free(reply);
    watchlist_doubt_all(listener->watchlist);
    return deliver(listener, error);
}

/* False if the server no longer knows the job. */
static bool take_answer(struct remote *remote, struct unpacker *reply) {
    if (reply->rest.size == 0) {
        watchlist_doubt(remote);
        return true;
    }
    struct notice notice;
    const bool known = unpack_notice(&(struct unpacker){.rest = unpack_string(reply, 4)}, &notice) &&
                       notice.stamp == remote->identity.stamp;
    if (known) watchlist_apply(remote->watchlist, &notice);
    return known;
}

/* A result that has expired on the server may still be on its way here, so that gets its chance first. */
static precedo_status give_up_on(struct listener *listener, struct remote *const *unknown, size_t count,
                                 char *error) {
    const precedo_status status = catch_up(listener, error);
    for (size_t i = 0; i < count; i++) {
        watchlist_lose(unknown[i], PRECEDO_JOB_LOST, "the server lost the job, or its result expired unseen");
        precedo_future_release(unknown[i]->future);
    }
    return status;
}

/* Asks about one batch of the jobs in doubt. Those that get no answer stay in doubt. */
static precedo_status refresh(struct listener *listener, char *error) {
    struct watchlist *const watchlist = listener->watchlist;
    struct remote *remotes[JOBS_PER_REQUEST];
    const size_t count = watchlist_take_doubted(watchlist, remotes, JOBS_PER_REQUEST);
    if (count == 0) return PRECEDO_OK;

    struct call call = {.script = SCRIPT_WATCH};
    pack_string(&call.request, 1, span_of(watchlist->name));
    for (size_t i = 0; i < count; i++) pack_string(&call.request, 1, remotes[i]->identity.id);
    const precedo_status status = server_call(watchlist->server, &call, error);

    struct unpacker reply = {.rest = reply_text(call.reply)};
    size_t unknown = 0;
    for (size_t i = 0; i < count; i++) {
        if (take_answer(remotes[i], &reply))
            precedo_future_release(remotes[i]->future);
        else
            remotes[unknown++] = remotes[i];
    }
    call_clear(&call);
    return unknown ? give_up_on(listener, remotes, unknown, error) : status;
}

static precedo_status tick(struct listener *listener, char *error) {
    listener->tick_at = watchlist_plan_tick(listener->watchlist, listener->tick_at);
    if (listener->tick_at == NEVER || clock_now() < listener->tick_at) return PRECEDO_OK;

    struct call call = {.script = SCRIPT_TICK};
    const precedo_status status = server_call(listener->watchlist->server, &call, error);
    struct unpacker reply = {.rest = reply_text(call.reply)};
    if (status == PRECEDO_OK) listener->tick_at = deadline_after(unpack_next_due(&reply));
    call_clear(&call);
    return status;
}

static precedo_status act(struct listener *listener, char *error) {
    precedo_status status = listener->subscription.redis ? PRECEDO_OK : subscribe(listener, error);
    if (status == PRECEDO_OK) status = refresh(listener, error);
    return status == PRECEDO_OK ? tick(listener, error) : status;
}

static void await_event(struct listener *listener, char *error) {
    struct watchlist *const watchlist = listener->watchlist;
    const instant due =
        contact_next_try(&listener->contact, watchlist_has_doubts(watchlist) ? 0 : listener->tick_at);
    struct pollfd sources[] = {
        {.fd = watchlist->bell, .events = POLLIN},
        {.fd = connection_descriptor(&listener->subscription), .events = POLLIN},
    };
    wait_for_any(sources, 2, due);
    if (sources[0].revents) bell_silence(watchlist->bell);
    if (!sources[1].revents) return;
    precedo_status status = connection_read(&listener->subscription, error);
    if (status == PRECEDO_OK) status = deliver(listener, error);
    if (status != PRECEDO_OK) contact_note(&listener->contact, status, error);
}

static void *listen_for_news(void *arg) {
    struct listener *const listener = arg;
    thread_set_name("precedo", "-results");
    thread_wake_promptly();
    watchlist_deliver_here(listener->watchlist);
    while (!u32_load(&listener->stopping, RELAXED)) {
        char error[PRECEDO_ERROR_SIZE];
        if (contact_may_try(&listener->contact))
            contact_note(&listener->contact, act(listener, error), error);
        await_event(listener, error);
    }
    connection_close(&listener->subscription);
    return NULL;
}

precedo_status listener_start(struct listener *listener, char *error) {
    pthread_mutex_lock(&listener->lock);
    if (!listener->started)
        listener->started = thread_start(&listener->thread, CLUSTER_STACK_SIZE, listen_for_news, listener);
    const bool started = listener->started;
    pthread_mutex_unlock(&listener->lock);
    return started ? PRECEDO_OK : explain(error, PRECEDO_NO_RESOURCES, "cannot start a thread");
}

void listener_stop(struct listener *listener) {
    u32_store(&listener->stopping, true, RELAXED);
    bell_ring(listener->watchlist->bell);
    if (listener->started) thread_join(listener->thread);
}
