/* A group, and how jobs join and leave it.
 *
 * A group has no lock. It keeps its members and its counts by lane, under the lock that a job's beginning and
 * end hold anyway, and a call on the whole group takes both. */
#ifndef PRECEDO_COMPOSE_GROUP_H
#define PRECEDO_COMPOSE_GROUP_H

#include <precedo/promise.h>

#include "core/executor.h"

#define WANTS_NEWS (UINT64_C(1) << 63)

/* Locked. listener.spare is the index of the roll that it is on. */
struct member {
    struct listener listener;
    struct link link;
    precedo_group *group;
    precedo_future *job;
};

/* The group's part in one lane, under that lane's lock. */
struct roll {
    alignas(CACHE_LINE) struct link *members; /* In the order of joining. */
    size_t count;
    size_t ended[PRECEDO_FULL + 1]; /* By final status. */
    size_t departed;                /* Members whose references will be released together. */
};

struct precedo_group {
    precedo_executor *executor; /* Constant. */
    /* References (the owner's, each member's, each submit's) and WANTS_NEWS. Every change is ACQ_REL: so all
     * use comes before the free, and either a submit sees that news is wanted, or the waiter sees the job. */
    shared_u64 state;
    precedo_promise *news; /* Ends when a job joins, for waits that run members. Under both locks. */
    struct roll rolls[LANES];
};

/* PRECEDO_INVALID, PRECEDO_FORKED or PRECEDO_OK. */
precedo_status group_check(const precedo_group *group);

/* With no lock. Ends the group's news, if any is wanted. */
void group_tell_news(precedo_group *group);

/* Whether the executor's jobs may join. */
precedo_status group_check_for(const precedo_group *group, const precedo_executor *executor);

/* A listener that makes the job a member as it is accepted, or NULL. One of the next two must follow. */
struct listener *member_create(precedo_group *group, precedo_future *job);

/* With no lock, once the job has been submitted. It may be gone by then. */
void member_announce(precedo_group *group);

/* For a job that was refused, or does not join after all. */
void member_discard(struct listener *listener);

#endif
