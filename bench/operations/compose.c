/* Callbacks, promises, waits for several futures, completion queues, dependencies and groups. */
#include "scene.h"

#include <stdlib.h>

static void check_success(void *context, precedo_future *future) {
    (void)context;
    checked(precedo_future_get(future, NULL));
}

static void with_on_done(scene *self) {
    scene_time_jobs(self, (precedo_job){.on_done = check_success}, PRECEDO_OK);
}

static void count_call(void *calls, precedo_future *future) {
    (void)future;
    ++*(size_t *)calls;
}

static void callbacks(scene *self) {
    precedo_promise *promise = NULL;
    size_t calls = 0;
    checked(precedo_promise_create(NULL, &promise, &self->futures[0]));
    scene_start(self);
    for (size_t i = 0; i < self->count; i++)
        checked(precedo_future_on_done(self->futures[0], count_call, &calls));
    checked(precedo_promise_resolve(promise, NULL));
    scene_stop(self, self->count);
    precedo_promise_release(promise);
    bench_require(calls == self->count, "every callback");
}

static void promises(scene *self) {
    precedo_promise **all = bench_array(self->count, sizeof(precedo_promise *));
    scene_start(self);
    for (size_t i = 0; i < self->count; i++)
        checked(precedo_promise_create(NULL, &all[i], &self->futures[i]));
    for (size_t i = 0; i < self->count; i++) {
        checked(precedo_promise_resolve(all[i], self));
        precedo_promise_release(all[i]);
    }
    for (size_t i = 0; i < self->count; i++) checked(precedo_future_get(self->futures[i], NULL));
    scene_stop(self, self->count);
    free(all);
}

static void waiting_for_all(scene *self) {
    scene_start(self);
    scene_queue(self, (precedo_job){0});
    precedo_executor_resume(self->executor);
    checked(precedo_wait_all(self->futures, self->count, PRECEDO_FOREVER));
    scene_stop(self, self->count);
    scene_drain(self, PRECEDO_OK);
}

static void waiting_for_any(scene *self) {
    scene_queue(self, (precedo_job){0});
    scene_start(self);
    bench_require(precedo_wait_any(self->futures, self->count, 1, NULL) == PRECEDO_TIMEOUT, "a timeout");
    scene_stop(self, self->count);
}

static void first_success(scene *self) {
    scene_queue(self, (precedo_job){0});
    scene_start(self);
    precedo_executor_resume(self->executor);
    checked(precedo_wait_first_success(self->futures, self->count, PRECEDO_FOREVER, NULL));
    scene_stop(self, self->count);
}

static void completions(scene *self) {
    enum {
        BATCH = 256
    };
    precedo_completions *queue = NULL;
    checked(precedo_completions_create(&queue));
    scene_start(self);
    scene_queue(self, (precedo_job){.completions = queue});
    precedo_executor_resume(self->executor);
    for (size_t left = self->count; left > 0;) {
        precedo_completion batch[BATCH];
        checked(precedo_completions_wait(queue, PRECEDO_FOREVER));
        const size_t taken = precedo_completions_take(queue, batch, BATCH);
        for (size_t i = 0; i < taken; i++) checked_finish(batch[i].future);
        left -= taken;
    }
    scene_stop(self, self->count);
    precedo_completions_destroy(queue);
}

/* clang-format off */
const operation compose_operations[] = {
    {"on-done", with_on_done},
    {"callback", callbacks},
    {"promise", promises},
    {"wait-all", waiting_for_all},
    {"wait-any", waiting_for_any},
    {"first-success", first_success},
    {"completions", completions},
    {0},
};
/* clang-format on */
