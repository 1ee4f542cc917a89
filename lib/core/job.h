/* The record that is both a job and its future, and the state word through which it turns final. */
#ifndef PRECEDO_CORE_JOB_H
#define PRECEDO_CORE_JOB_H

#include <precedo/job.h>

#include "base/inlining.h"
#include "os/atomic.h"
#include "os/clock.h"
#include "queue/queue.h"

struct attempt;
struct lane;

/* Where a job is. It changes only under its lane's lock, and "locked" below means that lock. */
enum place {
    PLACE_QUEUED = 0,
    PLACE_NOWHERE = QUEUE_OUTSIDE, /* Not accepted yet, or on its way from one place to another. */
    PLACE_DELAYED,                 /* Until its timer fires. */
    PLACE_BLOCKED,                 /* Until a higher layer calls job_unblock. */
    PLACE_EXTERNAL,                /* No worker runs it: a higher layer calls job_end. */
    PLACE_RUNNING,
    PLACE_ENDED /* Its outcome is fixed. One thread owns it until that thread has made it final. */
};

/* The state word. Waiters sleep on the low half, so references coming and going do not disturb them. */
enum {
    JOB_STATUS = 0x7,      /* A precedo_status, once final. */
    JOB_FINAL = 1 << 3,    /* Set once, locked. Its RELEASE pairs with the ACQUIRE in job_state. */
    JOB_SLEEPERS = 1 << 4, /* Whoever sets JOB_FINAL must wake the word. */
    JOB_TAKEN = 1 << 5,    /* The result is no longer the future's to drop. */
    JOB_STARTED = 1 << 6,  /* Set once it has left PLACE_RUNNING, or by an external job's owner. */
    JOB_INTERNAL = 1 << 7, /* The library's own: outside max_queued and the failure report. */

    /* The parts that follow the record, in this order and a cache line each. Fixed at creation. A job with
     * any of them has details too, unless all that it has is a delay. */
    JOB_SCHEDULED = 1 << 8,
    JOB_DETAILED = 1 << 9,
    JOB_REPEATING = 1 << 10, /* Only with JOB_SCHEDULED. */
    JOB_RATIONED = 1 << 11,

    JOB_PROGRESS_SHIFT = 12 /* Twenty bits of millionths. */
};
#define JOB_REFERENCE (UINT64_C(1) << 32) /* The library holds one until it has finished with the job. */

/* How a job ended. */
struct outcome {
    precedo_status status;
    int code;
};

struct precedo_future {
    union {
        struct queue_item item; /* Locked. Its links are in use until the job runs or ends. */
        struct {
            precedo_future *next; /* In one thread's list of chores. */
            union {
                struct attempt *attempt; /* While it runs. */
                struct outcome outcome;  /* Once it has ended. */
            };
        };
    };
    /* These two belong to the thread that runs or ends the job, and are read-only once it is final. */
    union {
        precedo_fn *run;
        char *message;
    };
    union {
        void *arg;
        void *result;
    };
    shared_ptr lane;        /* Changes only with both lanes locked, so RELAXED is enough: see job_lock. */
    struct link *listeners; /* Locked until final; then the ending thread's. */
    shared_u64 state;
};

typedef void drain_fn(precedo_executor *executor);

/* What a higher layer changes about a job. Any of these may be NULL. */
struct job_methods {
    /* These replace the public calls, and hold no lock. The future is not inherited through a fork. */
    bool (*cancel)(precedo_future *job, bool interrupt);
    precedo_status (*set_priority)(precedo_future *job, int priority);
    precedo_status (*position)(const precedo_future *job, size_t *ahead);
    unsigned (*attempts)(const precedo_future *job);
    double (*progress)(const precedo_future *job);
    /* Locked, while it is blocked or external: the jobs that it waits for, of which some may be NULL. */
    precedo_future *const *(*prerequisites)(const precedo_future *job, size_t *count);
    /* With no lock, once, if a drain begins while such jobs are blocked: cancels those that could wait for
     * ever. */
    drain_fn *finish_drain;
    /* Locked: whether only the calling thread could end it. */
    bool (*needs_this_thread)(const precedo_future *job);
    /* Locked, on its worker: it waits again, after a yield or for a retry. This may move it or end it. */
    void (*put_back)(precedo_future *job);
    /* With the last reference, and no lock. */
    void (*destroy)(precedo_future *job);
};

/* A higher layer embeds this in its own state for the job. */
struct job_kind {
    const struct job_methods *methods;
};

/* Set before the job is accepted, then only read, except where it says otherwise. */
struct details {
    void (*drop_arg)(void *); /* Cleared by the thread that calls it. */
    void (*drop_result)(void *);
    char *label;
    uint64_t tag;
    struct job_kind *kind;
    /* Locked, and kept only where the executor has an observer or a starvation guard. */
    instant ready_at; /* 0 if the job has not been timed. */
    precedo_duration waited;
    precedo_duration ran;
};

/* These two are changed only locked, and while the job runs only by its worker. */

struct schedule {
    struct queue_item timer;
    instant due;    /* When the timer fires: the end of a delay, of start_within or of run_limit. */
    instant set_at; /* When that was worked out. */
    precedo_duration start_within, run_limit, run_spent;
};

struct repeat {
    instant beat; /* When a periodic job's current run was due. */
    precedo_duration period, retry_delay, retry_max_delay;
    double retry_jitter;
    bool (*retry_if)(void *arg, precedo_status status, int code);
    unsigned retries, retries_used;
    precedo_spacing spacing;
    bool retry_pending; /* The last retry that was granted has not begun. */
};

/* A job's part in max_queued and the starvation guard. Locked. */
struct ration {
    precedo_future *job;
    struct queue_item victim;
    struct queue_item age;
    bool counted;
};

/* What a listener can hear about. */
enum job_event {
    /* Locked: these must be brief, and may take only locks under which no lane is ever locked. */
    JOB_ACCEPTED = 1 << 0,
    JOB_READY = 1 << 1,  /* It entered the queue. Only waits listen for this, and they come first. */
    JOB_ENDING = 1 << 2, /* job->outcome is fixed, and it is about to turn final. */
    JOB_ENDED = 1 << 3,  /* It is final, and may be gone unless the listener has a reference or stays on. */
    /* Not locked, on the thread that ended it. The executor is not idle until these have returned. */
    JOB_SETTLED = 1 << 4,  /* For the library's work. To end other jobs, call job_end but not chores_run. */
    JOB_CALLBACK = 1 << 5, /* For users' code, after all such work. */
    /* With both lanes locked. */
    JOB_MOVED = 1 << 6 /* It has just changed lanes. */
};

/* It may free itself in the last event that it asked for, and may change `events` up to JOB_ENDING. */
struct listener {
    struct link link;
    void (*notify)(struct listener *listener, precedo_future *job, enum job_event event);
    unsigned events;
    shared_u32 spare; /* Its owner's: it would be padding. */
};

static inline precedo_future *job_at(struct link *link) {
    return CONTAINER_OF(link, precedo_future, item.link);
}

static inline struct listener *listener_at(struct link *link) {
    return CONTAINER_OF(link, struct listener, link);
}

static inline uint64_t job_state(const precedo_future *job) {
    return u64_load(&job->state, ACQUIRE);
}

static inline bool job_is_final(const precedo_future *job) {
    return job_state(job) & JOB_FINAL;
}

/* For the flags that are fixed, or that change only locked. */
static inline bool job_has(const precedo_future *job, uint64_t flags) {
    return u64_load(&job->state, RELAXED) & flags;
}

static inline enum place job_place(const precedo_future *job) {
    return job->item.place < QUEUE_OUTSIDE ? PLACE_QUEUED : (enum place)job->item.place;
}

/* Locked. Whether it is to run, and is not running. */
static inline bool job_is_waiting(const precedo_future *job) {
    const enum place place = job_place(job);
    return place == PLACE_QUEUED || place == PLACE_DELAYED || place == PLACE_BLOCKED;
}

static inline struct lane *job_lane(const precedo_future *job) {
    return ptr_load(&job->lane, RELAXED);
}

static inline size_t job_size(uint64_t flags) {
    const int parts = !!(flags & JOB_SCHEDULED) + !!(flags & JOB_DETAILED) + !!(flags & JOB_REPEATING) +
                      !!(flags & JOB_RATIONED);
    return (size_t)(1 + parts) * CACHE_LINE;
}

/* This and the next five give NULL for a job that lacks the part. */
static inline void *job_part(const precedo_future *job, uint64_t part) {
    const uint64_t flags = u64_load(&job->state, RELAXED);
    return flags & part ? (char *)job + job_size(flags & (part - 1)) : NULL;
}

static inline struct schedule *job_schedule(const precedo_future *job) {
    return job_part(job, JOB_SCHEDULED);
}

static inline struct details *job_details(const precedo_future *job) {
    return job_part(job, JOB_DETAILED);
}

static inline struct repeat *job_repeat(const precedo_future *job) {
    return job_part(job, JOB_REPEATING);
}

static inline struct ration *job_ration(const precedo_future *job) {
    return job_part(job, JOB_RATIONED);
}

static inline struct job_kind *job_kind(const precedo_future *job) {
    const struct details *const details = job_details(job);
    return details ? details->kind : NULL;
}

static inline bool job_is_periodic(const precedo_future *job) {
    const struct repeat *const repeat = job_repeat(job);
    return repeat && repeat->period;
}

/* For a job that may be cold: its first part then arrives with it, instead of one cache
 * miss after another. */
static inline void job_prefetch_part(const precedo_future *job) {
    __builtin_prefetch((const char *)job + CACHE_LINE);
}

static inline void schedule_set_due(struct schedule *schedule, instant now, precedo_duration span) {
    schedule->set_at = now;
    schedule->due = instant_after(now, span);
}

static inline precedo_future *job_of_schedule(struct schedule *schedule) {
    return (void *)((char *)schedule - CACHE_LINE);
}

/* Never NULL. */
const struct job_methods *job_methods(const precedo_future *job);

/* Returns whether this call changed it. */
bool job_set_flag(precedo_future *job, uint64_t flag, bool on);

void job_set_progress(precedo_future *job, double fraction);
double job_progress(const precedo_future *job);

/* For its worker, while it runs. */
static inline unsigned job_attempt_number(const precedo_future *job) {
    const struct repeat *const repeat = job_repeat(job);
    return repeat ? 1 + repeat->retries_used : 1;
}

/* Locked, or once it has ended. */
unsigned job_attempts(const precedo_future *job);

/* Calls drop_arg unless that has been done. Only for the thread that runs or ends the job, with no lock. */
void job_drop_arg(precedo_future *job);

/* Adds a listener, locked or before the job is submitted. */
void job_add_listener(precedo_future *job, struct listener *listener);

/* Locked. Tells the listeners of JOB_ACCEPTED, JOB_READY, JOB_MOVED or JOB_ENDING. */
void job_notify(precedo_future *job, enum job_event event);

/* Locked. Makes an ended job final, and returns the state as it was. The library's reference goes in the same
 * step, so that the user's release is the last; unless `keep`, or no other is left. */
uint64_t job_turn_final(precedo_future *job, uint64_t started, bool keep);

/* Sleeps until the job is final. False if the deadline came first. */
bool job_sleep_until_final(precedo_future *job, instant deadline);

/* The caller has a reference, or has the job locked and knows that it is not final. */
void job_retain(precedo_future *job);
void job_release(precedo_future *job);

/* For a job that has yet to be submitted. */
static inline void job_retain_unshared(precedo_future *job) {
    u64_store(&job->state, u64_load(&job->state, RELAXED) + JOB_REFERENCE, RELAXED);
}

/* Whether the last release would run code that is not the core's. */
bool job_has_destructor(const precedo_future *job);

/* Frees a record, and runs no such code. */
void job_free(precedo_future *job);

#endif
