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

/* Each job has a prerequisite of its own, to which it lends its priority. */
static void lending(scene *self) {
    scene_queue(self, (precedo_job){0});
    scene_start(self);
    for (size_t i = 0; i < self->count; i++) {
        const precedo_job job = {
            .run = bench_echo, .priority = -1, .after = &self->futures[self->order[i]], .after_count = 1};
        checked(precedo_submit_job(self->executor, &job, NULL));
    }
    scene_drain(self, PRECEDO_OK);
    scene_stop(self, self->count);
}

/* Ends a promise for which every job waits. */
static void fan_out(scene *self, precedo_status ending) {
    precedo_promise *promise = NULL;
    precedo_future *source = NULL;
    checked(precedo_promise_create(NULL, &promise, &source));
    scene_start(self);
    scene_queue(self, (precedo_job){.after = &source, .after_count = 1});
    checked(precedo_promise_complete(promise, ending, 0, NULL, NULL));
    scene_drain(self, ending);
    scene_stop(self, self->count);
    precedo_promise_release(promise);
    precedo_future_release(source);
}

static void fanning_out(scene *self) {
    fan_out(self, PRECEDO_OK);
}

static void passing_failure(scene *self) {
    fan_out(self, PRECEDO_FAILED);
}

static precedo_group *queue_group(scene *self) {
    precedo_group *group = NULL;
    checked(precedo_group_create(self->executor, &group));
    scene_queue(self, (precedo_job){.group = group});
    return group;
}

static void group_wait(scene *self) {
    scene_start(self);
    precedo_group *group = queue_group(self);
    precedo_executor_resume(self->executor);
    checked(precedo_group_wait(group, PRECEDO_FOREVER));
    scene_stop(self, self->count);
    bench_require(precedo_group_count(group).succeeded == self->count, "every member to succeed");
    precedo_group_release(group);
}

static size_t cancel_members(precedo_group *group) {
    size_t cancelled = 0;
    checked(precedo_group_cancel(group, false, &cancelled));
    return cancelled;
}

static size_t move_members(precedo_group *group) {
    size_t moved = 0;
    checked(precedo_group_set_priority(group, -1, &moved));
    return moved;
}

static size_t count_members(precedo_group *group) {
    return precedo_group_count(group).waiting;
}

static void time_on_group(scene *self, size_t (*call)(precedo_group *group)) {
    precedo_group *group = queue_group(self);
    scene_start(self);
    bench_require(call(group) == self->count, "a call to reach every member");
    scene_stop(self, self->count);
    precedo_group_release(group);
}

static void group_cancel(scene *self) {
    time_on_group(self, cancel_members);
}

static void group_set_priority(scene *self) {
    time_on_group(self, move_members);
}

static void group_count(scene *self) {
    time_on_group(self, count_members);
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
    {"lend", lending},
    {"fan-out", fanning_out},
    {"fail-down", passing_failure},
    {"group-wait", group_wait},
    {"group-cancel", group_cancel},
    {"group-priority", group_set_priority},
    {"group-count", group_count},
    {0},
};
/* clang-format on */
