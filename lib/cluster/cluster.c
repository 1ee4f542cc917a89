/* Connecting, disconnecting, and asking the server about jobs. */
#include "cluster/cluster.h"

#include <stdlib.h>

#include "base/sized.h"
#include "cluster/error.h"
#include "cluster/remote.h"

#define DEFAULT_KEEP_RESULTS PRECEDO_SECONDS(3600)

precedo_status cluster_admit(const precedo_cluster *cluster, char *error) {
    error_clear(error);
    if (!cluster) return explain(error, PRECEDO_INVALID, "cluster is NULL");
    if (server_is_inherited(cluster->server)) return inherited(error);
    if (!u32_load(&cluster->listener.stopping, RELAXED)) return PRECEDO_OK;
    return explain(error, PRECEDO_SHUTDOWN, "the cluster is disconnecting");
}

/* It hangs up afterwards, as a program that is only a node has no use for the connection. */
static precedo_status greet(struct server *server, char *error) {
    struct call call = {.script = SCRIPT_CENSUS};
    const precedo_status status = server_call(server, &call, error);
    call_clear(&call);
    server_hang_up(server);
    return status;
}

static precedo_status cluster_create(struct server *server, precedo_duration keep_results,
                                     precedo_cluster **out, char *error) {
    precedo_cluster *const cluster = malloc(sizeof *cluster);
    struct watchlist *const watchlist = cluster ? watchlist_create(server) : NULL;
    if (!watchlist) {
        free(cluster);
        return out_of_descriptors(error);
    }
    *cluster = (precedo_cluster){.server = server, .watchlist = watchlist, .keep_results = keep_results};
    u64_store(&cluster->next_stamp, strtoull(watchlist->name, NULL, 16), RELAXED);
    listener_init(&cluster->listener, watchlist);
    *out = cluster;
    return PRECEDO_OK;
}

precedo_status precedo_cluster_connect_sized(const precedo_cluster_options *given, size_t size,
                                             precedo_cluster **out) {
    precedo_cluster_options options;
    const bool known = sized_copy(&options, sizeof options, given, size);
    error_clear(options.error);
    if (!out) return explain(options.error, PRECEDO_INVALID, "out is NULL");
    *out = NULL;
    if (!known) return unknown_field(options.error);
    if (options.keep_results < 0) return explain(options.error, PRECEDO_INVALID, "keep_results is negative");
    if (options.keep_results == 0) options.keep_results = DEFAULT_KEEP_RESULTS;

    struct server *server = NULL;
    precedo_status status = server_create(&options, &server, options.error);
    if (status != PRECEDO_OK) return status;
    status = greet(server, options.error);
    if (status == PRECEDO_OK) status = cluster_create(server, options.keep_results, out, options.error);
    if (status != PRECEDO_OK) server_release(server);
    return status;
}

precedo_status precedo_cluster_disconnect(precedo_cluster *cluster) {
    if (!cluster) return PRECEDO_OK;
    if (server_is_inherited(cluster->server)) return PRECEDO_FORKED;
    if (watchlist_is_delivered_here(cluster->watchlist)) return PRECEDO_DEADLOCK;
    listener_stop(&cluster->listener);
    watchlist_close(cluster->watchlist);
    server_hang_up(cluster->server);
    server_release(cluster->server);
    free(cluster);
    return PRECEDO_OK;
}

precedo_status precedo_cluster_count(precedo_cluster *cluster, size_t *queued, size_t *unfinished,
                                     char *error) {
    struct call call = {.script = SCRIPT_CENSUS, .persist_for = PRECEDO_FOREVER};
    precedo_status status = cluster_admit(cluster, error);
    if (status == PRECEDO_OK) status = server_call(cluster->server, &call, error);

    struct unpacker reply = {.rest = reply_text(call.reply)};
    const size_t ready = (size_t)unpack_number(&reply, 8);
    if (queued) *queued = ready;
    if (unfinished) *unfinished = (size_t)unpack_number(&reply, 8);
    call_clear(&call);
    return status;
}

/* News that came before the job was on the list is missed, so the listener is to look at it once more. */
static precedo_status adopt(precedo_cluster *cluster, struct span id, struct span packed,
                            precedo_future **out, char *error) {
    struct notice notice;
    if (!unpack_notice(&(struct unpacker){.rest = packed}, &notice))
        return explain(error, PRECEDO_NOT_FOUND,
                       "the queue has no job with that id, or its result has expired");

    const precedo_status status = listener_start(&cluster->listener, error);
    if (status != PRECEDO_OK) return status;
    struct remote *const remote = remote_adopt(cluster->watchlist, id, &notice);
    if (!remote) return out_of_memory(error);
    *out = watchlist_settle(remote, STORED_UNSEEN);
    return PRECEDO_OK;
}

precedo_status precedo_cluster_find(precedo_cluster *cluster, const char *id, precedo_future **out,
                                    char *error) {
    if (out) *out = NULL;
    precedo_status status = cluster_admit(cluster, error);
    if (status != PRECEDO_OK) return status;
    if (!out) return explain(error, PRECEDO_INVALID, "out is NULL");
    if (!is_name(id, PRECEDO_CLUSTER_MAX_NAME))
        return explain(error, PRECEDO_INVALID, "an id takes 1 to %d bytes", PRECEDO_CLUSTER_MAX_NAME);

    struct call call = {.script = SCRIPT_WATCH, .persist_for = PRECEDO_FOREVER};
    pack_string(&call.request, 1, span_of(cluster->watchlist->name));
    pack_string(&call.request, 1, span_of(id));
    status = server_call(cluster->server, &call, error);
    struct unpacker reply = {.rest = reply_text(call.reply)};
    if (status == PRECEDO_OK) status = adopt(cluster, span_of(id), unpack_string(&reply, 4), out, error);
    call_clear(&call);
    return status;
}
