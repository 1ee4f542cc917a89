/* An executor and a number of jobs, on which one operation is timed. */
#ifndef BENCH_OPERATIONS_SCENE_H
#define BENCH_OPERATIONS_SCENE_H

#include "harness/checked.h"

typedef struct scene {
    precedo_executor *executor; /* paused at first */
    size_t count;
    const int *priorities;
    const int *order;         /* a random order in which to visit the jobs */
    precedo_future **futures; /* NULL at first; those left are released afterwards */
    int64_t started;
    int64_t spent;
    size_t operations;
} scene;

/* An operation prepares the scene, then brackets what it measures with these two. */
void scene_start(scene *self);
void scene_stop(scene *self, size_t operations);

/* Replaces the executor with a paused one that has these options. */
void scene_configure(scene *self, precedo_executor_options options);
/* Submits `count` copies of the job, at the scene's priorities. The body defaults to bench_echo. */
void scene_queue(scene *self, precedo_job job);
/* Resumes, waits until idle, and checks that every future ended with `expected`. */
void scene_drain(scene *self, precedo_status expected);
/* Times scene_queue and scene_drain together. */
void scene_time_jobs(scene *self, precedo_job job, precedo_status expected);

static inline precedo_future *scene_pick(const scene *self, size_t turn) {
    return self->futures[self->order[turn]];
}

/* For calls whose cost may grow with the queue: how many to make. */
static inline size_t scene_few(const scene *self) {
    return self->count < 20 ? self->count : 20;
}

typedef struct operation {
    const char *name;
    void (*run)(scene *self);
} operation;

/* Each ends with an entry that has no name. */
extern const operation job_operations[];
extern const operation future_operations[];
extern const operation compose_operations[];
extern const operation observe_operations[];

#endif
