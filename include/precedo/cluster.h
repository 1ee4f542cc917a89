/** @file
 * Running handlers on other machines, with a Redis or Valkey server holding the queue.
 *
 * This header belongs to its own library: link `precedo::cluster`, or `precedo-cluster` from pkg-config.
 *
 * A job is **accepted** once its submit has returned `PRECEDO_OK`. From then on it runs **at least once**,
 * unless it is cancelled, expires or loses `max_losses` nodes, and its result is recorded **once**. A handler
 * must therefore be safe to run again, even while an earlier run, on a node that was cut off, is still going.
 *
 * A job's future is an ordinary one, whose result is a precedo_bytes that the future owns. Cancel,
 * precedo_future_set_priority() and precedo_future_position() each wait for the server. If that stays out of
 * reach they give false or `PRECEDO_UNREACHABLE`, and may or may not have taken effect. Callbacks run on one
 * thread, which delivers all the cluster's results, or on the caller of cancel, find or disconnect. They may
 * call the library, but an untimed wait for another future of the same cluster gives `PRECEDO_DEADLOCK`.
 *
 * Every call may be made from any thread. Wherever there is an `error`, it is NULL or PRECEDO_ERROR_SIZE
 * bytes that receive the cause of a failure, which never holds the password, and an empty string on success.
 * Besides the statuses that it lists, a call may give `PRECEDO_INVALID`, `PRECEDO_NO_RESOURCES`,
 * `PRECEDO_FORKED` and, if it needs the server:
 *
 * - `PRECEDO_UNREACHABLE`: there was no answer within `timeout`, for all the reconnecting.
 * - `PRECEDO_DENIED`: the password or a command was refused, or the certificate is not trusted.
 * - `PRECEDO_FULL`: the server is out of memory, disk or connections.
 * - `PRECEDO_UNSUPPORTED`: the queue is stored in an unknown format, or the server cannot do what is needed.
 */
#ifndef PRECEDO_CLUSTER_H
#define PRECEDO_CLUSTER_H

#include <precedo/precedo.h>

#ifdef __cplusplus
extern "C" {
#endif

/** One program's link to one queue. */
typedef struct precedo_cluster precedo_cluster;

/** Workers that take their jobs from a cluster's queue. */
typedef struct precedo_node precedo_node;

/** The most bytes in a remote job's input or output: 32 MiB. */
#define PRECEDO_CLUSTER_MAX_PAYLOAD ((size_t)32 << 20)

/** The most bytes in a queue's name, a job's id or a label. */
#define PRECEDO_CLUSTER_MAX_NAME 255

/** Codes with which the library fails a remote job, beside those in handler.h. Each comes with a message. */
enum {
    PRECEDO_NODE_DIED = -7101, /**< The job lost its node `max_losses` times. */
    PRECEDO_JOB_LOST = -7102   /**< The server forgot the job, or its result expired before it was fetched. */
};

/** How to reach a queue. Only `url` is needed: zero in any other field selects its default. */
typedef struct precedo_cluster_options {
    /** `redis://user:password@host:port/database`, in which all but the host may be left out; `rediss://` for
     * TLS; or `unix://user:password@/path?db=database`. */
    const char *url;
    /** The queue's name: any text without braces. Default: "default". */
    const char *queue;
    /** How long a call keeps trying to reach the server. Default: 10 seconds. */
    precedo_duration timeout;
    /** How long the server keeps the result of each job submitted from here. Default: 1 hour. */
    precedo_duration keep_results;

    /** For TLS, a PEM file of the authorities to trust. Default: the system's. */
    const char *ca_file;
    /** For a server that checks its clients, a PEM file with this one's certificate. */
    const char *certificate_file;
    /** That certificate's private key. Default: the same file. */
    const char *key_file;

    /** Tells your log why the threads that reconnect by themselves cannot get through, and with `PRECEDO_OK`
     * that they can again. It runs on those threads, once for each change, and should return promptly. */
    void (*on_connection)(void *context, precedo_status status, const char *message);
    /** Passed to `on_connection`. */
    void *context;
    /** Where connect says why it failed. */
    char *error;
} precedo_cluster_options;

/** A remote job. Only `handler` is needed: zero in any other field selects its default. */
typedef struct precedo_cluster_job {
    const char *handler; /**< The handler's name. A node that lacks it gives `PRECEDO_UNKNOWN_HANDLER`. */
    const void *input;   /**< May be NULL if `size` is 0. */
    size_t size;         /**< How many bytes of input there are. */
    int priority;        /**< The lowest runs first, across the whole queue. */

    /** How many nodes may die or be cut off while running the job. At that count, from 1 to 255, it fails
     * with `PRECEDO_NODE_DIED`. Such runs use up no retry. A claim that never reached its node counts too.
     * Default: 5. */
    unsigned max_losses;
    /** Names the job for precedo_cluster_find(). While the queue has a job or a result with this id, another
     * submit stores nothing and gives that job's future. Default: a new, random id. */
    const char *id;
    /** As in precedo_job. Default: the handler's name. */
    const char *label;
    /** As in precedo_job. */
    uint64_t tag;

    unsigned retries;                 /**< As in precedo_job. Any node may take a retry. */
    bool retry_overruns;              /**< Whether an attempt that ends `PRECEDO_OVERRAN` may use a retry. */
    precedo_duration retry_delay;     /**< As in precedo_job. */
    precedo_duration retry_max_delay; /**< As in precedo_job. */
    double retry_jitter;              /**< As in precedo_job. */
    precedo_duration delay;           /**< As in precedo_job, on the server's clock. */
    precedo_duration start_within;    /**< As in precedo_job, on the server's clock. */
    precedo_duration run_limit;       /**< As in precedo_job, on the node's clock. */
} precedo_cluster_job;

/** How a node works. Only `handlers` is needed: zero in any other field selects its default. */
typedef struct precedo_node_options {
    /** What the node can run. The table must last as long as the node. Not needed with `processes`. */
    const precedo_handler *handlers;
    /** The workers: how many, how many urgent ones, their nice value and so on. The node claims a job only
     * for a worker that is idle, so the options for the queue have no effect. */
    const precedo_executor_options *executor;
    /** Makes the workers child processes, which run the handlers given to precedo_child_main(). Its own
     * `executor` and `error` are used if those here are NULL. Default: threads. */
    const precedo_processes_options *processes;
    /** How long the node may be silent before its jobs go to others. It renews its claims three times as
     * often. At least 100 ms. Default: 30 seconds. */
    precedo_duration lease;
    /** Where create says why it failed. */
    char *error;
} precedo_node_options;

/** @cond */
PRECEDO_API precedo_status precedo_cluster_connect_sized(const precedo_cluster_options *options, size_t size,
                                                         precedo_cluster **out);
PRECEDO_API precedo_status precedo_cluster_submit_sized(precedo_cluster *cluster,
                                                        const precedo_cluster_job *jobs, size_t size,
                                                        size_t count, precedo_future **out, size_t *accepted,
                                                        char *error);
PRECEDO_API precedo_status precedo_node_create_sized(precedo_cluster *cluster,
                                                     const precedo_node_options *options, size_t size,
                                                     size_t executor_size, size_t processes_size,
                                                     precedo_node **out);
/** @endcond */

/** Checks that the queue can be reached and used. It tries once; all later calls reconnect by themselves.
 *
 * @param options Not used after the call.
 * @param out Receives the cluster, or NULL on failure.
 * @return `PRECEDO_OK`; or `PRECEDO_UNSUPPORTED` for `rediss://` in a build without TLS.
 */
PRECEDO_MUST_USE static inline precedo_status precedo_cluster_connect(const precedo_cluster_options *options,
                                                                      precedo_cluster **out) {
    return precedo_cluster_connect_sized(options, sizeof *options, out);
}

/** Stores a job on the server, and waits until it says so. A lost reply is asked for again, and never makes
 * a second job.
 *
 * @param cluster The queue.
 * @param job Not used after the call.
 * @param out NULL, or receives a future to release; NULL on failure.
 * @param error See above.
 * @return `PRECEDO_OK` if the job is accepted. After `PRECEDO_UNREACHABLE` the server may or may not have it;
 * submitting it again is safe if it has an `id` of yours. After any other status it was not stored.
 */
PRECEDO_MUST_USE static inline precedo_status precedo_cluster_submit(precedo_cluster *cluster,
                                                                     const precedo_cluster_job *job,
                                                                     precedo_future **out, char *error) {
    return precedo_cluster_submit_sized(cluster, job, sizeof *job, 1, out, NULL, error);
}

/** Submits `count` jobs in order, hundreds to each round trip. If one is invalid, none is sent.
 *
 * @param cluster The queue.
 * @param jobs Not used after the call.
 * @param count How many there are.
 * @param out NULL, or receives `count` futures to release, with NULL for each job that was not accepted.
 * @param accepted NULL, or receives how many were accepted. Those are the first ones.
 * @param error See above.
 * @return `PRECEDO_OK` if all were accepted; otherwise as precedo_cluster_submit(), for the rest.
 */
PRECEDO_MUST_USE static inline precedo_status precedo_cluster_submit_many(precedo_cluster *cluster,
                                                                          const precedo_cluster_job *jobs,
                                                                          size_t count, precedo_future **out,
                                                                          size_t *accepted, char *error) {
    return precedo_cluster_submit_sized(cluster, jobs, sizeof *jobs, count, out, accepted, error);
}

/** The id of a remote job, which lasts as long as its future. NULL for any other future. */
PRECEDO_API const char *precedo_cluster_id(const precedo_future *future);

/** Picks up the future of a job that any program submitted, such as this one before a restart. If the job has
 * ended, the future is final already.
 *
 * @param cluster The queue.
 * @param id The job's id.
 * @param out Receives a future to release, or NULL on failure.
 * @param error See above.
 * @return `PRECEDO_OK`, or `PRECEDO_NOT_FOUND` if there was no such job or its result has expired.
 */
PRECEDO_API PRECEDO_MUST_USE precedo_status precedo_cluster_find(precedo_cluster *cluster, const char *id,
                                                                 precedo_future **out, char *error);

/** Asks the server how many jobs the queue has, from all its submitters.
 *
 * @param cluster The queue.
 * @param queued NULL, or receives how many are ready and waiting for a worker.
 * @param unfinished NULL, or receives how many have not ended: those, and the delayed and running ones.
 * @param error See above.
 * @return `PRECEDO_OK`. On failure both counts are 0.
 */
PRECEDO_API precedo_status precedo_cluster_count(precedo_cluster *cluster, size_t *queued, size_t *unfinished,
                                                 char *error);

/** Frees the cluster without waiting for its jobs, which carry on and can be found again by their ids.
 *
 * Futures that are not final end `PRECEDO_CANCELLED` on this thread. They stay valid, and calls on them may
 * race with this one; no call on the cluster itself may, and one from their callbacks gives
 * `PRECEDO_SHUTDOWN`. It waits for callbacks that are under way. Nodes that were started from it carry on.
 *
 * @return `PRECEDO_OK` (also for NULL), or `PRECEDO_DEADLOCK`, changing nothing, from a callback that the
 * cluster runs.
 */
PRECEDO_API precedo_status precedo_cluster_disconnect(precedo_cluster *cluster);

/** Starts the workers, and a thread that claims a job for each as it turns idle. Returns once they are ready.
 *
 * @param cluster The queue to serve.
 * @param options Not used after the call, but for the table of handlers.
 * @param out Receives the node, or NULL on failure.
 * @return As precedo_executor_create() or precedo_processes_create(). It does not wait for the server.
 */
PRECEDO_MUST_USE static inline precedo_status
precedo_node_create(precedo_cluster *cluster, const precedo_node_options *options, precedo_node **out) {
    return precedo_node_create_sized(cluster, options, sizeof *options, sizeof(precedo_executor_options),
                                     sizeof(precedo_processes_options), out);
}

/** The executor that runs the node's jobs, for its statistics and failure report. Only read from it. */
PRECEDO_API precedo_executor *precedo_node_executor(precedo_node *node);

/** Stops claiming jobs, without waiting. It may be repeated, and called from a signal handler.
 *
 * `PRECEDO_DRAIN` lets the running jobs finish. `PRECEDO_ABORT` interrupts them, and gives them back to the
 * queue for other nodes, in their old places and with nothing counted against them.
 */
PRECEDO_API void precedo_node_shutdown(precedo_node *node, precedo_shutdown mode);

/** Waits until the node has been shut down, and has no job left to run or to report.
 *
 * @return `PRECEDO_OK`, `PRECEDO_TIMEOUT`, or `PRECEDO_DEADLOCK` from one of the node's own threads.
 */
PRECEDO_API precedo_status precedo_node_wait(precedo_node *node, precedo_duration timeout);

/** Drains the node, waits for it and frees it. No other call on it may be under way. Results that cannot be
 * delivered within the cluster's `timeout` are given up, and those jobs run again elsewhere.
 *
 * @return `PRECEDO_OK` (also for NULL), or `PRECEDO_DEADLOCK`, changing nothing, from one of the node's own
 * threads.
 */
PRECEDO_API precedo_status precedo_node_destroy(precedo_node *node);

#ifdef __cplusplus
}
#endif

#endif
