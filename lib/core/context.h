/* What the library is doing on this thread, beneath the user's code that is calling it. */
#ifndef PRECEDO_CORE_CONTEXT_H
#define PRECEDO_CORE_CONTEXT_H

#include "base/spin_habit.h"
#include "core/job.h"
#include "os/thread_local.h"

struct sweep;
struct worker;

/* One call out to the user's code: a job's body, a callback or a hook. It lives on its thread's stack and
 * does not change. Other threads read it only in the search for cycles, while this one is in a wait. */
struct frame {
    const struct frame *outer;
    precedo_executor *executor;
    precedo_future *job;           /* The job that cannot turn final until this call returns, or NULL. */
    struct attempt *outer_attempt; /* To restore. */
};

/* One call of a job's body. Its worker owns it; "locked" means the lock of the job's lane. */
struct attempt {
    /* A hint for precedo_should_yield: the urgency that waiting work must exceed. Written locked. */
    shared_u64 yields_above;
    /* 0, PRECEDO_OVERRAN or PRECEDO_CANCELLED. Written locked; its RELEASE pairs with the body's ACQUIRE. */
    shared_u32 stop;

    /* These five are set locked, then only read. */
    precedo_future *job;
    struct worker *worker;
    int priority;
    struct attempt *outer; /* The attempt in whose wait this one is nested. */
    uint64_t ticket;       /* The job's place among its equals, should it yield. */
    shared_u64 started_at; /* 0 unless timed. RELAXED: statistics only display it. */

    char *message; /* From precedo_fail. */
    bool yielding; /* From precedo_yield. */
    bool used_on_stop;
    void (*on_stop)(void *context); /* These two: locked, or by whoever set `stopping`. */
    void *on_stop_context;
    /* Set locked while another thread calls on_stop, which then clears it with a RELEASE for the worker. */
    shared_u32 stopping;
};

struct job_list {
    precedo_future *first;
    precedo_future *last;
};

struct context {
    struct attempt *attempt; /* NULL unless the innermost frame is a job's body. */
    const struct frame *frame;
    struct worker *worker;
    const precedo_executor *timer_of; /* Whose timer thread this is. */
    struct job_list chores;           /* Work that must wait until no lock is held: see ending.h. */
    struct sweep *sweep;
    struct spin_habit gets;
    unsigned chore_depth;  /* How many waits have chores running inside them. */
    uintptr_t chore_floor; /* Once they are many: the stack address below which no wait runs any. */
};

extern THREAD_LOCAL struct context this_thread;

static inline void frame_enter(struct frame *frame, precedo_executor *executor, precedo_future *job) {
    *frame = (struct frame){this_thread.frame, executor, job, this_thread.attempt};
    this_thread.frame = frame;
    this_thread.attempt = NULL;
}

static inline void frame_leave(const struct frame *frame) {
    this_thread.frame = frame->outer;
    this_thread.attempt = frame->outer_attempt;
}

/* Whether the caller is one of the executor's jobs or callbacks, however indirectly. */
bool called_from(const precedo_executor *executor);

/* Whether the job cannot turn final until the caller returns. */
bool called_for(const precedo_future *job);

#endif
