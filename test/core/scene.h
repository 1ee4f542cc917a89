/* What most tests start from. Criterion gives each test a process, so static state is fresh every time. */
#ifndef PRECEDO_TEST_SCENE_H
#define PRECEDO_TEST_SCENE_H

#include <criterion/criterion.h>

#include "support/support.h"

#define HOUR PRECEDO_SECONDS(3600)

/* Long enough for something to happen that should not. A test never relies on it being enough. */
#define A_MOMENT PRECEDO_MS(10)

extern precedo_executor *executor;
extern struct gate gate;

#define START(...) (executor = EXECUTOR(__VA_ARGS__))

/* The same, with every ordinary worker held at the gate. */
#define START_HELD(...) hold_all(START(__VA_ARGS__))
void hold_all(precedo_executor *held);

/* Opens the gate and destroys the executor. Returns the trail. */
const char *end_scene(void);

/* Posts a job that leaves `text` on the trail. */
void post_mark(int priority, const char *text);

/* Runs a job to its end. */
precedo_status run_job(precedo_fn *run, void *arg);

/* Submits a job_until_stopped, and waits for it to start. */
precedo_future *start_until_stopped(int priority);

/* The status of a job that must be final already. Releases it. */
precedo_status final_status(precedo_future *future);

#endif
