/* A job's argument, which records all that happens to the job. Tasks last until the end of the round. */
#ifndef PRECEDO_STRESS_TASK_H
#define PRECEDO_STRESS_TASK_H

#include "round.h"

#define TASK_ERROR 7

struct task {
    /* Set before it is submitted. */
    struct site *site;             /* NULL for a promise. */
    int (*act)(struct task *task); /* What its body does. NULL for a future that is not a simple job's. */
    struct task *other;            /* For `act`. */
    bool endless;                  /* It may not end until it is cancelled, so nobody may wait for ever. */
    bool is_dependent;
    bool has_drops;
    unsigned item_count;
    precedo_future *future;
    bool accepted; /* The submitter's. */

    /* Not atomic: it is the library that has to order the body, drop_arg and whoever sees the end. */
    struct random dice;
    unsigned runs;
    unsigned arg_drops;

    tally running;
    tally results_made, results_freed;
    tally cancels; /* Those that returned true. */
    tally callbacks_due, callbacks_made;
    tally items_done;  /* A loop's: a bit for each item that has run to its end. */
    tally items_open;  /* A map's: inputs and start hooks that still await their other half. */
    tally status_seen; /* A bit for each final status that somebody saw. */
};

/* NULL once the round has had its share. */
struct task *task_new(struct site *site, struct random *dice);

/* A job that runs `task->act`, with no options; and one with random options and a random act. */
precedo_job task_describe_plainly(struct task *task);
precedo_job task_describe(struct task *task);

/* If it is accepted, the caller has a reference to task->future. */
bool task_submit(struct task *task, const precedo_job *job);

/* Checks the status of any submit, begun at the given stage. Returns whether it was accepted. */
bool site_accepted(struct site *site, precedo_status status, enum stage began);

/* Checks a final future against the record. */
void task_check_ending(struct task *task, precedo_future *future);

/* A precedo_done_fn that does so, and counts the call. */
void task_on_done(void *task, precedo_future *future);

/* A drop_arg and a drop_result: the task is its own argument and its own result. */
void task_drop(void *arg);
void task_free_result(void *task);

/* Checks every task, once all futures have been released, and forgets them. */
void tasks_audit(void);

#endif
