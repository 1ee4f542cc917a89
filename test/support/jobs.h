/* Executors and jobs for tests. Each helper aborts if the library refuses it. */
#ifndef PRECEDO_TEST_JOBS_H
#define PRECEDO_TEST_JOBS_H

#include <precedo/precedo.h>

#include "support/gate.h"

#define EXECUTOR(...) start_executor(&(precedo_executor_options){__VA_ARGS__})
#define SUBMIT(executor, ...) submit_job(executor, &(precedo_job){__VA_ARGS__})

precedo_executor *start_executor(const precedo_executor_options *options);
void end_executor(precedo_executor *executor);

precedo_future *submit(precedo_executor *executor, int priority, precedo_fn *run, void *arg);
precedo_future *submit_job(precedo_executor *executor, const precedo_job *job);

/* Submits without a future. */
void post(precedo_executor *executor, int priority, precedo_fn *run, void *arg);

/* Gets, then releases. */
precedo_status finish(precedo_future *future);

/* Returns once `count` more ordinary workers stand at the gate, in jobs of priority PRECEDO_NORMAL. */
void hold_workers(precedo_executor *executor, struct gate *gate, unsigned count);

int job_echo(void *arg, void **result);              /* Its result is its argument. */
int job_fail(void *code, void **result);             /* Fails with (intptr_t)code, saying "code N". */
int job_count(void *counter, void **result);         /* Calls counter_add. */
int job_at_gate(void *gate, void **result);          /* Calls gate_pass, deaf to stop requests. */
int job_until_stopped(void *counter, void **result); /* Calls counter_add unless NULL, then sleeps. */
int job_get(void *future, void **result);    /* Gets the future, and returns that status as its code. */
int job_forbidden(void *arg, void **result); /* Aborts. */

#endif
