/* The requests and replies of the scripts, and the parts of a job that only the clients look into.
 * scripts/store.lua has the version of all this. Spans that come out point into the reply. */
#ifndef PRECEDO_CLUSTER_FORMAT_H
#define PRECEDO_CLUSTER_FORMAT_H

#include <precedo/cluster.h>

#include "cluster/packing.h"

/* A script runs alone on the server, so these keep each one short. */
#define JOBS_PER_REQUEST 500
#define BYTES_PER_REQUEST ((size_t)1 << 20) /* A request takes no further job once it is this long. */

/* A submitter's or a node's name is random hex digits. A ticket is a node's name and a number. */
#define NAME_SIZE 16
#define TICKET_SIZE (NAME_SIZE + 8)

bool make_name(char name[NAME_SIZE + 1]);

static inline bool is_name(const char *text, size_t most_bytes) {
    return text && *text && strnlen(text, most_bytes + 1) <= most_bytes;
}

/* A delay from the server, or PRECEDO_FOREVER for none. */
precedo_duration unpack_next_due(struct unpacker *reply);

/* A job's tag and label. */
struct about {
    uint64_t tag;
    char label[PRECEDO_CLUSTER_MAX_NAME + 1];
};

void read_about(struct span packed, struct about *about);

/* What an attempt left behind. */
struct ending {
    int code;
    struct span message;
    bool has_output;
    struct span output;
};

struct ending read_ending(struct span packed);

/* ---- Submitters ---- */

/* An id can be used again once its result has expired, so news of a job goes by a stamp that is its alone. */
struct identity {
    struct span id;
    uint64_t stamp;
};

void pack_identity(struct packer *request, struct identity identity);

/* `job` is valid, and has its label. */
void pack_submission(struct packer *request, struct identity identity, const precedo_cluster_job *job,
                     precedo_duration keep_result);

enum phase {
    PHASE_DELAYED = 1,
    PHASE_QUEUED,
    PHASE_RUNNING,
    PHASE_STOPPING,
    PHASE_ENDED,
    PHASE_ENDED_AT_LENGTH /* The ending was too long to publish: watch the job to get it. */
};

/* How a job stands. */
struct notice {
    uint64_t stamp;
    enum phase phase;
    uint32_t version;
    int priority;
    unsigned attempts;
    double progress;
    bool timed; /* It may have to end with no node's help. */
    precedo_status status;
    struct span about;
    struct span ending;
};

bool unpack_notice(struct unpacker *reply, struct notice *notice);

enum verb {
    VERB_CANCEL = 1,
    VERB_INTERRUPT,
    VERB_SET_PRIORITY,
    VERB_POSITION
};

enum verdict {
    VERDICT_DONE = 1,
    VERDICT_TOO_LATE,
    VERDICT_CANCELLED_BEFORE
};

/* ---- Nodes ---- */

/* Idle workers. */
struct vacancies {
    unsigned ordinary;
    unsigned urgent;
};

struct exchange_header {
    const char *node;
    uint64_t number; /* Never the same twice from one node. */
    precedo_duration lease;
    struct vacancies vacancies;
    bool keeps_urgent;
    int urgent_below;
    bool unpark;  /* End the node's blocked call. */
    bool leaving; /* It will claim no more. */
};

void pack_exchange_header(struct packer *request, const struct exchange_header *header);

/* One claim on one job. */
struct hold {
    struct span id;
    struct span ticket;
};

void pack_renewal(struct packer *request, struct hold hold, double progress);
/* PRECEDO_CANCELLED gives the job back. */
void pack_report(struct packer *request, struct hold hold, double progress, precedo_status status,
                 const struct ending *ending);

/* A job that a node has been given. */
struct assignment {
    struct hold hold;
    int priority;
    unsigned attempt;
    struct span about;
    precedo_duration run_limit;
    struct span handler;
    struct span input;
};

bool unpack_assignment(struct unpacker *reply, struct assignment *assignment);

#endif
