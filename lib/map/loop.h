/* What precedo_for_each and a map have in common: one future, worked by a few internal jobs.
 *
 * The future is an external job. Its runners are ordinary jobs and are its prerequisites, so the core orders,
 * nests, retries, interrupts and aborts them as it does any other. The loop ends when the last
 * of them has. */
#ifndef PRECEDO_MAP_LOOP_H
#define PRECEDO_MAP_LOOP_H

#include "core/executor.h"
#include "map/range.h"

/* It only rises. */
enum loop_phase {
    LOOP_OPEN,
    LOOP_CLOSED,   /* No more items are begun. */
    LOOP_ABANDONED /* Nor is any item tried again. */
};

/* What a loop wants of a runner that is not running. */
enum need {
    NEED_NONE,  /* It can end. */
    NEED_LATER, /* It is parked until runner_wake. */
    NEED_NOW,
    NEED_LAST /* Now, but behind its equals, among which another runner may be waiting to retry. */
};

struct runner {
    struct listener listener;
    struct loop *loop; /* These two are constant. */
    unsigned index;
    struct link parked; /* Under the loop's lock. */
    bool dismissed;     /* Set before its job is ended, and read by the thread that does so. */
};

struct loop_methods {
    /* Runs items until there is a reason to stop. Returns runner_leave(), or a failure to have a retry. */
    int (*work)(struct runner *runner, struct attempt *attempt);
    /* These two hold the loop's lock. */
    enum need (*need)(const struct runner *runner);
    double (*progress)(const struct loop *loop);
    /* Optional. After the last runner, with no lock: returns the future's result. */
    void *(*conclude)(struct loop *loop);
};

/* It heads a larger block from malloc, which the future's last release frees. */
struct loop {
    /* Constant once the loop is submitted. */
    struct job_kind kind;
    const struct loop_methods *methods;
    precedo_executor *executor;
    precedo_future *future;
    struct listener admission;
    size_t count; /* Of items, unless they come from a producer. */
    unsigned runner_count;
    struct range *ranges; /* These three are one block, with an entry for each runner. */
    struct runner *runners;
    precedo_future **jobs; /* Each holds a reference. */

    shared_u32 phase; /* Written under the lock. RELAXED, as whoever acts on it takes the lock next. */

    struct lock lock; /* Guards the ranges and the rest. A lane's lock comes before it. */
    unsigned live;    /* Runners whose end has yet to be dealt with. */
    struct link *parked;
    struct outcome outcome;
    char *message;
    size_t failed_index;
};

/* The most runners that an executor can keep busy at this priority. */
unsigned loop_most_runners(const precedo_executor *executor, int priority);

/* Even an empty loop has a runner, since that is what gets submitted. */
static inline unsigned loop_runners_for(size_t items, unsigned most) {
    if (items == 0) return 1;
    return items < most ? (unsigned)items : most;
}

/* Submits a zeroed loop whose `methods`, `count` and `runner_count` are set. `description` has the priority,
 * label, tag and drop_result of its future, and the retries and run_limit of each item. `*out` gets a
 * reference. A loop that is closed already waits for no worker. One that is refused stays the caller's. */
precedo_status loop_submit(precedo_executor *executor, struct loop *loop, const precedo_job *description,
                           precedo_future **out);

/* Called for each runner, once it is final and with no lock. The last call ends the loop. */
void loop_note_runner_ended(struct loop *loop);

static inline enum loop_phase loop_phase(const struct loop *loop) {
    return (enum loop_phase)u32_load(&loop->phase, RELAXED);
}

/* Under the loop's lock. */
void loop_halt(struct loop *loop, enum loop_phase phase);

/* Notes that an item or a runner has ended badly, and takes `message`. The first to abandon the loop gives it
 * its outcome, or else the lowest index; and a cancel overrules both. */
void loop_fail(struct loop *loop, size_t index, struct outcome outcome, char *message, enum loop_phase phase);

#endif
