/* Jobs from submit to end, with each of their options and each of the executor's. */
#include "scene.h"

#include <errno.h>

#define HOUR (3600 * BENCH_SECOND)

static void submit(scene *self) {
    scene_start(self);
    for (size_t i = 0; i < self->count; i++)
        checked(precedo_submit(self->executor, self->priorities[i], bench_echo, NULL, &self->futures[i]));
    scene_stop(self, self->count);
    scene_drain(self, PRECEDO_OK);
}

static void plain(scene *self) {
    scene_time_jobs(self, (precedo_job){0}, PRECEDO_OK);
}

static void ignore(void *value) {
    (void)value;
}

static void with_drops(scene *self) {
    scene_time_jobs(self, (precedo_job){.arg = self, .drop_arg = ignore, .drop_result = ignore}, PRECEDO_OK);
}

static void with_label(scene *self) {
    scene_time_jobs(self, (precedo_job){.label = "north field", .tag = 7}, PRECEDO_OK);
}

static void with_delay(scene *self) {
    scene_time_jobs(self, (precedo_job){.delay = 1}, PRECEDO_OK);
}

static void with_start_within(scene *self) {
    scene_time_jobs(self, (precedo_job){.start_within = HOUR}, PRECEDO_OK);
}

static void with_run_limit(scene *self) {
    scene_time_jobs(self, (precedo_job){.run_limit = HOUR}, PRECEDO_OK);
}

static void expiring(scene *self) {
    scene_time_jobs(self, (precedo_job){.run = bench_must_not_run, .start_within = 1}, PRECEDO_EXPIRED);
}

static int fail(void *arg, void **result) {
    (void)arg;
    (void)result;
    return precedo_fail(ENOENT, "no weather for field %d", precedo_worker_index());
}

static void failing(scene *self) {
    scene_time_jobs(self, (precedo_job){.run = fail}, PRECEDO_FAILED);
}

static int fail_once(void *arg, void **result) {
    return precedo_attempt() == 1 ? EAGAIN : bench_echo(arg, result);
}

static void retrying(scene *self) {
    scene_time_jobs(self, (precedo_job){.run = fail_once, .retries = 1}, PRECEDO_OK);
}

/* The argument counts down the calls that are left. */
static int yield_often(void *arg, void **result) {
    size_t *left = arg;
    return --*left > 0 ? precedo_yield() : bench_echo(arg, result);
}

static void yielding(scene *self) {
    size_t left = self->count;
    scene_start(self);
    self->futures[0] = checked_submit(self->executor, &(precedo_job){.run = yield_often, .arg = &left});
    precedo_executor_resume(self->executor);
    checked(precedo_future_get(self->futures[0], NULL));
    scene_stop(self, self->count);
    bench_require(left == 0, "every yield to be resumed");
}

static int run_periodically(void *arg, void **result) {
    size_t *left = arg;
    return --*left > 0 ? bench_echo(arg, result) : ECANCELED;
}

static void periodic(scene *self) {
    size_t left = self->count < 1000 ? self->count : 1000;
    const size_t runs = left;
    scene_start(self);
    self->futures[0] =
        checked_submit(self->executor, &(precedo_job){.run = run_periodically, .arg = &left, .period = 1});
    precedo_executor_resume(self->executor);
    bench_require(precedo_future_get(self->futures[0], NULL) == PRECEDO_FAILED && left == 0, "every period");
    scene_stop(self, runs);
}

static int wait_for_child(void *executor, void **result) {
    *result = checked_finish(checked_submit(executor, &(precedo_job){.run = bench_echo, .priority = 1000}));
    return 0;
}

static void nesting(scene *self) {
    scene_time_jobs(self, (precedo_job){.run = wait_for_child, .arg = self->executor}, PRECEDO_OK);
}

static int use_current_job(void *arg, void **result) {
    precedo_on_stop(ignore, NULL);
    precedo_set_progress(0.5);
    checked(precedo_sleep(0));
    return bench_echo(arg, result);
}

static void current_job(scene *self) {
    scene_time_jobs(self, (precedo_job){.run = use_current_job}, PRECEDO_OK);
}

static void with_urgent_workers(scene *self) {
    scene_configure(self, (precedo_executor_options){.urgent_workers = 1, .urgent_below = 10});
    plain(self);
}

static void with_guard(scene *self) {
    scene_configure(self, (precedo_executor_options){.oldest_every = 10});
    plain(self);
}

static void with_bound(scene *self) {
    scene_configure(self, (precedo_executor_options){.max_queued = self->count});
    plain(self);
}

static void blocking(scene *self) {
    scene_configure(self, (precedo_executor_options){.max_queued = 64, .on_full = PRECEDO_BLOCK});
    precedo_executor_resume(self->executor);
    plain(self);
}

static void submit_when_full(scene *self, precedo_on_full policy, int priority, precedo_status expected) {
    scene_configure(self, (precedo_executor_options){.max_queued = self->count, .on_full = policy});
    scene_queue(self, (precedo_job){0});
    scene_start(self);
    for (size_t i = 0; i < self->count; i++)
        bench_require(precedo_submit(self->executor, priority, bench_echo, NULL, NULL) == expected,
                      "a full queue to follow its policy");
    scene_stop(self, self->count);
}

static void rejecting(scene *self) {
    submit_when_full(self, PRECEDO_REJECT, 0, PRECEDO_FULL);
}

static void evicting(scene *self) {
    submit_when_full(self, PRECEDO_EVICT, -1, PRECEDO_OK);
}

static void aborting(scene *self) {
    scene_queue(self, (precedo_job){.run = bench_must_not_run});
    scene_start(self);
    precedo_executor_shutdown(self->executor, PRECEDO_ABORT);
    scene_stop(self, self->count);
    scene_drain(self, PRECEDO_CANCELLED);
}

static void reading_failures(scene *self) {
    static precedo_failure failures[PRECEDO_FAILURES_KEPT];
    scene_queue(self, (precedo_job){.run = fail});
    scene_drain(self, PRECEDO_FAILED);
    scene_start(self);
    for (size_t i = 0; i < scene_few(self); i++)
        bench_require(precedo_executor_failures(self->executor, failures, PRECEDO_FAILURES_KEPT, NULL) > 0,
                      "some failures");
    scene_stop(self, scene_few(self));
}

/* clang-format off */
const operation job_operations[] = {
    {"submit", submit},
    {"job", plain},
    {"drops", with_drops},
    {"label", with_label},
    {"delay", with_delay},
    {"start-within", with_start_within},
    {"run-limit", with_run_limit},
    {"expire", expiring},
    {"fail", failing},
    {"retry", retrying},
    {"yield", yielding},
    {"period", periodic},
    {"nest", nesting},
    {"current", current_job},
    {"urgent", with_urgent_workers},
    {"guard", with_guard},
    {"bound", with_bound},
    {"block", blocking},
    {"reject", rejecting},
    {"evict", evicting},
    {"abort", aborting},
    {"failures", reading_failures},
    {0},
};
/* clang-format on */
