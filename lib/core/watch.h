/* The records of a wait for several jobs, or of one that has work to run and cycles to find. */
#ifndef PRECEDO_CORE_WATCH_H
#define PRECEDO_CORE_WATCH_H

#include "core/executor.h"

enum wait_goal {
    WAIT_FOR_ALL,
    WAIT_FOR_ALL_OR_NEWS, /* All but the first job, whose end cuts the wait short once nothing is ready. */
    WAIT_FOR_ANY,
    WAIT_FOR_SUCCESS
};

#define NO_WINNER SIZE_MAX

/* A waiter's ear on one job: a target of the wait, or something that a target needs first. */
struct watch {
    struct listener listener; /* Under the lock of the job's lane. */
    struct waiter *waiter;    /* These four are set before it listens, then only read. */
    precedo_future *job;
    /* Itself, for a target. Otherwise the target that led here; or, where one target of several is enough,
     * the watch on the job that needs this one. */
    struct watch *target;
    size_t index;       /* A target's place in the caller's array. */
    struct watch *next; /* These two are the waiting thread's. */
    bool listening;
    bool is_ready; /* These two are under the waiter's lock. */
    struct link ready;
    uint64_t search; /* These two are under the cycle lock: the last search that found it stuck. */
    struct watch *next_stuck;
};

struct waiter {
    const struct frame *frames;   /* These three are set first, then only read. */
    const precedo_executor *runs; /* Whose jobs this thread runs while it waits, or NULL. */
    enum wait_goal goal;
    struct watch *first, *last; /* The waiting thread's. */

    struct lock lock; /* Guards the next six. A lane's lock comes before it. */
    size_t pending;   /* Targets that are not final. */
    size_t winner;
    struct link *ready; /* Watches whose jobs have entered the queue. */
    bool sleeping;
    bool has_news;
    shared_u32 signal;

    /* Under the cycle lock. */
    bool visible;
    uint64_t search;
    size_t stuck_targets;
    struct waiter *next_stuck;
};

static inline bool waiter_needs_all(const struct waiter *waiter) {
    return waiter->goal == WAIT_FOR_ALL || waiter->goal == WAIT_FOR_ALL_OR_NEWS;
}

/* Locked. Walks the watches on a job that is not final, which lead its listeners. Start with NULL. */
static inline struct watch *watch_after(const precedo_future *job, const struct watch *watch) {
    struct link *const link = watch ? ring_next(job->listeners, &watch->listener.link) : job->listeners;
    if (!link || !(listener_at(link)->events & JOB_READY)) return NULL;
    return CONTAINER_OF(listener_at(link), struct watch, listener);
}

#endif
