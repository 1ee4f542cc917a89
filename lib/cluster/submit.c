/* Checking jobs, and sending them in batches. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/sized.h"
#include "cluster/cluster.h"
#include "cluster/error.h"
#include "cluster/remote.h"

#define MOST_LOSSES 255

/* The caller's array, whose elements have the size that they had in the caller's headers. */
struct jobs {
    const char *first;
    size_t size;
    size_t count;
};

static bool job_at(struct jobs jobs, size_t index, precedo_cluster_job *job) {
    return sized_copy(job, sizeof *job, jobs.first + index * jobs.size, jobs.size);
}

static precedo_status check_names(const precedo_cluster_job *job, char *error) {
    if (!is_name(job->handler, PRECEDO_MAX_HANDLER_NAME))
        return explain(error, PRECEDO_INVALID, "a handler's name takes 1 to %d bytes",
                       PRECEDO_MAX_HANDLER_NAME);
    if (job->id && !is_name(job->id, PRECEDO_CLUSTER_MAX_NAME))
        return explain(error, PRECEDO_INVALID, "an id takes 1 to %d bytes", PRECEDO_CLUSTER_MAX_NAME);
    if (job->label && *job->label && !is_name(job->label, PRECEDO_CLUSTER_MAX_NAME))
        return explain(error, PRECEDO_INVALID, "a label takes at most %d bytes", PRECEDO_CLUSTER_MAX_NAME);
    return PRECEDO_OK;
}

static precedo_status check_job(const precedo_cluster_job *job, char *error) {
    if (job->size > PRECEDO_CLUSTER_MAX_PAYLOAD)
        return explain(error, PRECEDO_INVALID, "the input has %zu bytes, and a cluster takes at most %zu",
                       job->size, PRECEDO_CLUSTER_MAX_PAYLOAD);
    if (job->size > 0 && !job->input)
        return explain(error, PRECEDO_INVALID, "input is NULL, but size is not 0");
    if (job->max_losses > MOST_LOSSES)
        return explain(error, PRECEDO_INVALID, "max_losses is over %d", MOST_LOSSES);
    if (!(job->retry_jitter >= 0 && job->retry_jitter <= 1))
        return explain(error, PRECEDO_INVALID, "retry_jitter is not from 0 to 1");
    return check_names(job, error);
}

static precedo_status check_jobs(struct jobs jobs, char *error) {
    if (!jobs.first && jobs.count > 0) return explain(error, PRECEDO_INVALID, "the job is NULL");
    for (size_t i = 0; i < jobs.count; i++) {
        precedo_cluster_job job;
        char cause[PRECEDO_ERROR_SIZE];
        const precedo_status status = job_at(jobs, i, &job) ? check_job(&job, cause) : unknown_field(cause);
        if (status == PRECEDO_OK) continue;
        return jobs.count > 1 ? explain(error, status, "job %zu: %s", i, cause)
                              : explain(error, status, "%s", cause);
    }
    return PRECEDO_OK;
}

/* The jobs of one request. */
struct batch {
    struct call call;
    bool watched;
    bool timed; /* Some job has a start_within. */
    size_t count;
    struct remote **remotes; /* If watched. */
};

/* Its future is on the watchlist before it is sent, as its result may come before the reply. */
static bool add_job(precedo_cluster *cluster, struct batch *batch, precedo_cluster_job job) {
    const uint64_t stamp = u64_add(&cluster->next_stamp, 1, RELAXED);
    char own_id[sizeof "ffffffffffffffff"];
    if (!job.id) snprintf(own_id, sizeof own_id, "%016" PRIx64, stamp);
    const struct identity identity = {span_of(job.id ? job.id : own_id), stamp};
    if (!job.label) job.label = job.handler;
    if (batch->watched) {
        struct remote *const remote =
            remote_enter(cluster->watchlist, identity, job.priority, job.label, job.tag);
        if (!remote) return false;
        batch->remotes[batch->count] = remote;
    }
    batch->count++;
    batch->timed |= job.start_within != 0;
    pack_submission(&batch->call.request, identity, &job, cluster->keep_results);
    return true;
}

static bool fill_batch(precedo_cluster *cluster, struct batch *batch, struct jobs jobs, size_t from) {
    pack_string(&batch->call.request, 1, span_of(batch->watched ? cluster->watchlist->name : ""));
    for (size_t i = from; i < jobs.count; i++) {
        precedo_cluster_job job;
        job_at(jobs, i, &job);
        if (!add_job(cluster, batch, job)) return false;
        if (batch->count == JOBS_PER_REQUEST || batch->call.request.size >= BYTES_PER_REQUEST) break;
    }
    return true;
}

/* The server had a job under this id already. Returns the remote to settle: that job's, in place of `own`. */
static struct remote *follow_instead(struct remote *own, const struct notice *notice) {
    struct remote *const first = remote_adopt(own->watchlist, own->identity.id, notice);
    if (!first) {
        watchlist_lose(own, ENOMEM, "the job is stored, but there is no memory here to follow it");
        return own;
    }
    watchlist_settle(own, NOT_STORED);
    return first;
}

static enum settlement take_reply(const struct batch *batch) {
    struct unpacker reply = {.rest = reply_text(batch->call.reply)};
    const bool some_known = reply.rest.size > 0;
    while (batch->watched && reply.rest.size > 0 && !reply.failed) {
        const size_t index = (size_t)unpack_number(&reply, 4);
        struct notice notice;
        if (unpack_notice(&reply, &notice) && index < batch->count &&
            notice.stamp != batch->remotes[index]->identity.stamp)
            batch->remotes[index] = follow_instead(batch->remotes[index], &notice);
    }
    return some_known || batch->timed ? STORED_UNSEEN : STORED;
}

/* Sends the jobs that follow the `*accepted` first, as many as one request takes. */
static precedo_status submit_batch(precedo_cluster *cluster, struct jobs jobs, precedo_future **out,
                                   size_t *accepted, char *error) {
    struct remote *remotes[JOBS_PER_REQUEST];
    /* A repeat is known for one only while the first try's result is kept. */
    struct batch batch = {
        .call = {.script = SCRIPT_SUBMIT, .persist_for = cluster->keep_results / 2},
        .watched = out != NULL,
        .remotes = remotes,
    };
    const precedo_status status = fill_batch(cluster, &batch, jobs, *accepted)
                                      ? server_call(cluster->server, &batch.call, error)
                                      : out_of_memory(error);
    const enum settlement settlement = status == PRECEDO_OK ? take_reply(&batch) : NOT_STORED;
    for (size_t i = 0; out && i < batch.count; i++)
        out[*accepted + i] = watchlist_settle(remotes[i], settlement);
    if (status == PRECEDO_OK) *accepted += batch.count;
    call_clear(&batch.call);
    return status;
}

precedo_status precedo_cluster_submit_sized(precedo_cluster *cluster, const precedo_cluster_job *first,
                                            size_t size, size_t count, precedo_future **out, size_t *accepted,
                                            char *error) {
    const struct jobs jobs = {(const char *)first, size, count};
    for (size_t i = 0; out && i < count; i++) out[i] = NULL;
    precedo_status status = cluster_admit(cluster, error);
    if (status == PRECEDO_OK) status = check_jobs(jobs, error);
    if (status == PRECEDO_OK && out) status = listener_start(&cluster->listener, error);

    size_t sent = 0;
    while (status == PRECEDO_OK && sent < count) status = submit_batch(cluster, jobs, out, &sent, error);
    if (accepted) *accepted = sent;
    return status;
}
