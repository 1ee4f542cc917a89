/* Threads, gates and jobs for scenarios. A probe is a job that checks the rules of every job's life. */
#ifndef PRECEDO_TEST_PROBE_H
#define PRECEDO_TEST_PROBE_H

#include "os/atomic.h"
#include "os/thread.h"
#include "scenario.h"

/* Creates an executor, by default with one worker, and lets its threads fall asleep. */
#define EXECUTOR(...) executor_at_rest((precedo_executor_options){__VA_ARGS__})
precedo_executor *executor_at_rest(precedo_executor_options options);

/* Stops exploring, and destroys it. That would rescue a lost job, so wait for the jobs first. */
void executor_end(precedo_executor *executor);

thread_handle spawn(void *(*main)(void *), void *arg);

struct gate {
    shared_u32 open;
};

void gate_open(struct gate *gate);
void gate_pass(struct gate *gate);

/* Data that only the library's orderings protect. */
void data_write(int *data, int value);
int data_read(const int *data);

struct probe {
    /* What to submit. `run` and `arg` are filled in. */
    precedo_executor *executor;
    precedo_job job;
    int (*body)(struct probe *self); /* NULL to succeed at once. */
    struct probe *other;             /* For the body's use, as are the gates. */
    struct gate gate, midway;
    bool owns;     /* Whether it has a drop_arg and a drop_result. */
    bool detached; /* Whether nobody holds its future. */

    /* What came of it. */
    precedo_future *future;
    precedo_status submitted;
    struct gate has_run;
    unsigned runs, arg_drops, result_drops;
    unsigned started_as; /* 1 if its last run was the scenario's first start of a job, and so on. */
    int worker;
    bool running;
    int data; /* Written by the submitter, by each run and by each drop. */
};

/* Its description, for a call other than precedo_submit_job. */
const precedo_job *probe_job(struct probe *probe);

precedo_status probe_try_submit(struct probe *probe);
void probe_submit(struct probe *probe);

/* Submits it as a job that keeps a worker until its gate opens, and lets it start. */
void probe_hold_worker(struct probe *probe);

/* Waits for its future, and checks what must hold once that is final. */
precedo_status probe_get(struct probe *probe);

/* The same, and releases the future. */
precedo_status probe_finish(struct probe *probe);

/* Bodies. */
int body_pass_gate(struct probe *self);
int body_sleep_until_stopped(struct probe *self);
int body_get_other(struct probe *self); /* Fails with the status, unless that is PRECEDO_OK. */
int body_get_other_after_gate(struct probe *self);
int body_yield_once(struct probe *self); /* After its gate. */

/* Threads. */
void *thread_submit(void *probe); /* It may be refused. */
void *thread_submit_and_finish(void *probe);
void *thread_get(void *probe);
void *thread_interrupt(void *probe);
void *thread_promote(void *future);
void *thread_abort(void *executor);
void *thread_destroy(void *executor);

#endif
