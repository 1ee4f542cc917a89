#include "scene.h"

#include <stdlib.h>

void scene_start(scene *self) {
    self->started = bench_now();
}

void scene_stop(scene *self, size_t operations) {
    self->spent += bench_now() - self->started;
    self->operations += operations;
}

void scene_configure(scene *self, precedo_executor_options options) {
    checked(precedo_executor_destroy(self->executor));
    options.workers = bench_workers();
    self->executor = checked_create(options);
    precedo_executor_pause(self->executor);
}

void scene_queue(scene *self, precedo_job job) {
    if (!job.run) job.run = bench_echo;
    for (size_t i = 0; i < self->count; i++) {
        job.priority = self->priorities[i];
        self->futures[i] = checked_submit(self->executor, &job);
    }
}

void scene_drain(scene *self, precedo_status expected) {
    precedo_executor_resume(self->executor);
    checked(precedo_executor_wait_idle(self->executor, PRECEDO_FOREVER));
    for (size_t i = 0; i < self->count; i++)
        bench_require(precedo_future_get_for(self->futures[i], 0, NULL) == expected,
                      "each job to end as planned");
}

void scene_time_jobs(scene *self, precedo_job job, precedo_status expected) {
    scene_start(self);
    scene_queue(self, job);
    scene_drain(self, expected);
    scene_stop(self, self->count);
}

static void clear(scene *self) {
    precedo_executor_shutdown(self->executor, PRECEDO_ABORT);
    checked(precedo_executor_destroy(self->executor));
    self->executor = NULL;
    for (size_t i = 0; i < self->count; i++) {
        precedo_future_release(self->futures[i]);
        self->futures[i] = NULL;
    }
}

static const operation *find_operation(void) {
    static const operation *const tables[] = {job_operations, future_operations, compose_operations,
                                              observe_operations, NULL};
    for (size_t i = 0; tables[i]; i++)
        for (const operation *each = tables[i]; each->name; each++)
            if (bench_param_is("of", each->name)) return each;
    bench_not_offered();
}

/* Repeats the operation named by `of`, each time on a fresh executor, for long enough to average it. */
static void time_operation(void) {
    const operation *timed = find_operation();
    const size_t count = bench_param("jobs", 100);
    int *priorities = bench_priorities(count);
    int *order = bench_shuffled(count);
    scene self = {.count = count, .priorities = priorities, .order = order};
    self.futures = bench_array(count, sizeof(precedo_future *));
    bench_reclaim_memory(count);
    const int64_t until = bench_now() + 40 * BENCH_MS;
    do {
        scene_configure(&self, (precedo_executor_options){0});
        timed->run(&self);
        clear(&self);
    } while (bench_now() < until);
    bench_report("ns", (double)self.spent / (double)self.operations);
    free(self.futures);
    free(order);
    free(priorities);
}

int main(int argc, char **argv) {
    return bench_main(argc, argv, &(bench_workload){"time", time_operation}, 1);
}
