/* The state that an executor's threads share.
 *
 * An executor's memory is never freed, only reused as another executor (see registry.h). So a thread that
 * has just lost a race with destroy may still lock a lane, or nudge one, and do no harm. */
#ifndef PRECEDO_CORE_EXECUTOR_H
#define PRECEDO_CORE_EXECUTOR_H

#include <ck_queue.h>
#include <limits.h>
#include <precedo/executor.h>
#include <stdalign.h>

#include "base/lock.h"
#include "core/context.h"
#include "os/thread.h"

enum {
    COLLISION = 16
};

struct worker {
    alignas(CACHE_LINE) struct lane *lane; /* These four are set as it starts, then only read. */
    int index;
    thread_handle thread;
    const char *stack_floor; /* No job is nested below this address. */

    struct attempt *innermost; /* Written under the lock of that job's lane, so read it with both. */
    /* Its own. */
    struct spin_habit searches;
    /* Up by COLLISION when a job ends and finds the lock taken, and otherwise down by 1. */
    unsigned contention;
    /* When its last job stopped, if that may also serve as the start of the next; otherwise 0. */
    instant spare_reading;

    /* Under its lane's lock. */
    CK_LIST_ENTRY(worker) parked;
    bool promised_to_yield;
    shared_u32 woken; /* Also what it sleeps on. RELAXED, as it takes the lock next. */
};

struct totals {
    uint64_t accepted, refused, retried;
    uint64_t ended[PRECEDO_FULL + 1]; /* By final status. */
    size_t most_queued;
};

struct wake {
    const shared_u32 *word;
    bool all;
};

/* A queue and the workers that serve it. Urgent workers have a lane of their own, so that they do not wait
 * for a lock that a worker of low OS priority holds.
 *
 * An urgency is a priority turned over, so that more is sooner and 0 is nothing at all. */
struct lane {
    alignas(CACHE_LINE) precedo_executor *executor; /* Constant. */

    /* Jobs that were submitted without the lock, newest first; or INBOX_CLOSED. */
    alignas(CACHE_LINE) shared_ptr inbox;

    /* These two are read on every submit, and seldom written. The first is never less than the urgency of a
     * job whose submit has returned. */
    alignas(CACHE_LINE) shared_u64 inbox_urgency;
    shared_u32 needs_waking; /* Workers are parked, and none is looking. Written locked. */

    /* Hints for threads without the lock, as of the last unlock. */
    alignas(CACHE_LINE) shared_u64 queue_urgency;
    /* The urgent lane's word to the ordinary one, under its own lock: the jobs that it has no worker for. */
    shared_u64 overflow, overflow_urgency;
    shared_u64 spare_workers; /* The ordinary lane's word to the urgent one. */

    /* Guards the rest, and the lane's jobs. The ordinary lane's comes before the urgent one's. */
    alignas(CACHE_LINE) struct lock lock;
    unsigned searching; /* Workers that spin for a job. */
    unsigned waking;    /* Workers that have been woken and have yet to look. */
    unsigned parked_count;
    bool has_standby;  /* A parked worker will look by itself in a moment. */
    unsigned promised; /* Workers whose job has been told to yield. */
    unsigned uncollected_starts;
    uint64_t starts;
    size_t live; /* Jobs that are not final or have chores left, and blocked submits. */
    CK_LIST_HEAD(, worker) parked;
    precedo_future *spent; /* Records to free, and words to wake, once the lock is released. */
    unsigned wake_count;
    struct wake wakes[3];
    struct totals totals;
    struct queue queue;

    size_t held_count; /* Jobs that are delayed or blocked. */
    struct link *held; /* Those of them that a drain has to look at. */

    bool keeping; /* While a job's listeners hear JOB_ENDED: the library holds on to the job. */

    struct queue by_age; /* The starvation guard: queued jobs by when they became ready. */
    unsigned starts_since_oldest;

    struct queue victims; /* The bound: jobs in the order of eviction, and submits that wait for room. */

    struct {
        unsigned waiters;
        shared_u32 signal;
    } room[2];

    struct queue near_timers, distant_timers;
    instant timer_wakes_at; /* 0 while the timer thread is awake. */
    shared_u32 timer_signal;
    struct errand *errands;
    bool timer_must_stop; /* Cleared by the timer thread as it does. */
};

/* Sees each call of a job's body, on its worker and with no lock held. */
struct observer {
    void (*started)(struct observer *observer, const struct attempt *attempt, precedo_duration waited);
    /* `again` means that the job is to yield, retry or recur. A late cancel may still overrule both. */
    void (*stopped)(struct observer *observer, const struct attempt *attempt, precedo_duration ran,
                    precedo_status status, bool again);
    void (*destroy)(struct observer *observer); /* After the workers have been joined. */
    bool stopped_is_slow;                       /* It runs users' code. */
};

enum phase {
    PHASE_OPEN,
    PHASE_DRAINING,
    PHASE_ABORTED,
    PHASE_STOPPED
};

enum {
    LANE_ORDINARY,
    LANE_URGENT,
    LANES
};

struct precedo_executor {
    /* Set by create with both locks, then only read. */
    precedo_executor_options options; /* With the defaults filled in. */
    char name[64];
    unsigned generation;
    struct worker *workers;
    struct report *report;

    /* Set once, with both locks. The RELEASE pairs with the ACQUIRE in executor_observer. */
    shared_ptr observer;
    /* The parts that every job here needs. RELAXED: a job that lacks them is not timed. */
    shared_u32 job_flags;

    /* Its workers share one CPU with its creator, so a spin could only delay what it waits for. Set by
     * create. RELAXED: a late reader may see another executor's. */
    shared_u32 on_one_cpu;

    /* Written with both locks, so either is enough to read them. */
    enum phase phase;
    bool paused;
    unsigned idle_waiters;

    /* Changed under either lock, so atomic, but RELAXED. */
    alignas(CACHE_LINE) shared_u64 unstarted[2]; /* Against max_queued: other jobs, and urgent ones. */
    shared_u32 changed;                          /* What create, wait_idle and destroy sleep on. */

    unsigned workers_started; /* These two: with both locks. */
    precedo_status start_status;

    struct lock timer_start; /* Guards the next two. */
    unsigned timer_count;
    thread_handle timer_threads[LANES];
    shared_u32 timers_running; /* RELAXED: it only spares the lock, and timers are armed under another. */

    CK_SLIST_ENTRY(precedo_executor) unused; /* The registry's. */
    struct lane lanes[LANES];
};

static inline uint64_t urgency_of(int priority) {
    return (uint64_t)((int64_t)INT_MAX + 1 - priority);
}

static inline bool is_urgent(const precedo_executor *executor, int priority) {
    return priority < executor->options.urgent_below;
}

static inline struct lane *lane_for(precedo_executor *executor, int priority) {
    return &executor->lanes[executor->options.urgent_workers && is_urgent(executor, priority)];
}

static inline bool lane_is_urgent(const struct lane *lane) {
    return lane == &lane->executor->lanes[LANE_URGENT];
}

static inline unsigned executor_all_workers(const precedo_executor *executor) {
    return executor->options.workers + executor->options.urgent_workers;
}

static inline bool should_spin(const precedo_executor *executor, struct spin_habit *habit) {
    return !u32_load(&executor->on_one_cpu, RELAXED) && spin_is_worth_trying(habit);
}

static inline struct observer *executor_observer(const precedo_executor *executor) {
    return ptr_load(&executor->observer, ACQUIRE);
}

/* For a final job, this may be a dead executor or somebody else's. */
static inline precedo_executor *job_executor(const precedo_future *job) {
    return job_lane(job)->executor;
}

/* Attaches the executor's one observer, which it then owns. Jobs submitted from now on are timed.
 * False if it has one already. */
bool executor_observe(precedo_executor *executor, struct observer *observer);

#endif
