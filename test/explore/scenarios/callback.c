/* Callbacks, promises, waits for several futures, and completion queues. */
#include "os/bell.h"
#include "probe.h"

struct heard {
    int calls;
    struct gate called;
};

static void hear(void *context, precedo_future *future) {
    struct heard *const heard = context;
    CHECK(precedo_future_is_done(future));
    data_write(&heard->calls, heard->calls + 1);
    gate_open(&heard->called);
}

SCENARIO(callback, added_against_finish, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1), .owns = true};
    struct heard heard = {0};
    machine_explore(true);
    probe_submit(&job);
    CHECK_OK(precedo_future_on_done(job.future, hear, &heard));
    EITHER(heard.calls);
    precedo_future_release(job.future);
    CHECK_OK(precedo_executor_wait_idle(job.executor, TOO_LONG));
    CHECK(data_read(&heard.calls) == 1 && job.result_drops == 1);
    executor_end(job.executor);
}

/* The canceller runs the callback, which destroy has to wait for. */
SCENARIO(callback, of_a_cancel_against_destroy, SMALL) {
    struct heard heard = {0};
    struct probe job = {.executor = EXECUTOR(.workers = 1), .job = {.on_done = hear, .context = &heard}};
    precedo_executor_pause(job.executor);
    probe_submit(&job);
    machine_explore(true);
    const thread_handle other = spawn(thread_interrupt, &job);
    CHECK_OK(precedo_executor_destroy(job.executor));
    CHECK(data_read(&heard.calls) == 1);
    thread_join(other);
    probe_finish(&job);
}

struct promised {
    precedo_promise *promise;
    precedo_future *future;
    int result, result_drops, context_drops;
    precedo_status resolved;
};

static void drop_promised_result(void *result) {
    struct promised *const promised = result;
    data_write(&promised->result_drops, data_read(&promised->result));
}

static void drop_promised_context(void *context) {
    struct promised *const promised = context;
    data_write(&promised->context_drops, promised->context_drops + 1);
}

static void make_promise(struct promised *promised) {
    static const precedo_promise_hooks hooks = {.drop_context = drop_promised_context};
    const precedo_promise_options options = {
        .drop_result = drop_promised_result, .hooks = &hooks, .context = promised};
    *promised = (struct promised){0};
    CHECK_OK(precedo_promise_create(&options, &promised->promise, &promised->future));
}

static void *thread_resolve(void *arg) {
    struct promised *const promised = arg;
    data_write(&promised->result, 1);
    promised->resolved = precedo_promise_resolve(promised->promise, promised);
    precedo_promise_release(promised->promise);
    return NULL;
}

SCENARIO(promise, resolve_against_cancel, SMALL) {
    struct promised promised;
    struct heard heard = {0};
    make_promise(&promised);
    machine_explore(true);
    const thread_handle other = spawn(thread_resolve, &promised);
    CHECK_OK(precedo_future_on_done(promised.future, hear, &heard));
    precedo_future_set_priority(promised.future, 3);
    const bool cancelled = EITHER(precedo_future_cancel(promised.future, false));
    CHECK_STATUS(precedo_future_get(promised.future, NULL), cancelled ? PRECEDO_CANCELLED : PRECEDO_OK);
    CHECK(cancelled || data_read(&promised.result));
    precedo_future_release(promised.future);
    thread_join(other);
    CHECK_STATUS(promised.resolved, cancelled ? PRECEDO_TOO_LATE : PRECEDO_OK);
    CHECK(promised.result_drops == 1 && promised.context_drops == 1 && heard.calls == 1);
}

SCENARIO(promise, resolve_against_a_jobs_get, SMALL) {
    struct promised promised;
    make_promise(&promised);
    struct probe awaited = {.future = promised.future};
    struct probe job = {.executor = EXECUTOR(.workers = 1), .body = body_get_other, .other = &awaited};
    probe_submit(&job);
    machine_explore(true);
    thread_resolve(&promised);
    CHECK_OK(probe_finish(&job));
    precedo_future_release(promised.future);
    executor_end(job.executor);
}

/* The waiter leaves, with its records on its stack, as the second future ends. */
SCENARIO(wait, any_against_two_endings, SMALL) {
    struct promised promised;
    make_promise(&promised);
    struct probe job = {.executor = EXECUTOR(.workers = 1)};
    probe_hold_worker(&job);
    gate_open(&job.gate);
    machine_explore(true);
    const thread_handle other = spawn(thread_resolve, &promised);
    precedo_future *const futures[] = {job.future, promised.future};
    size_t index = 2;
    CHECK_OK(precedo_wait_any(futures, 2, TOO_LONG, &index));
    CHECK(data_read(EITHER(index == 0) ? &job.data : &promised.result));
    machine_explore(false);
    thread_join(other);
    precedo_future_release(promised.future);
    CHECK_OK(probe_finish(&job));
    executor_end(job.executor);
}

SCENARIO(wait, timed_any_against_finish, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1)};
    machine_explore(true);
    probe_submit(&job);
    size_t index = 2;
    const precedo_status status = precedo_wait_any(&job.future, 1, TICK, &index);
    CHECK(EITHER(status == PRECEDO_TIMEOUT) ? index == 1 : index == 0 && data_read(&job.data));
    CHECK_OK(probe_finish(&job));
    executor_end(job.executor);
}

static int body_fail_after_gate(struct probe *self) {
    gate_pass(&self->gate);
    return 1;
}

SCENARIO(wait, first_success_against_a_failure, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct probe loser = {.executor = executor, .body = body_fail_after_gate};
    struct probe winner = {.executor = executor};
    probe_hold_worker(&loser);
    probe_hold_worker(&winner);
    gate_open(&loser.gate);
    gate_open(&winner.gate);
    machine_explore(true);
    size_t index = 0;
    CHECK_OK(
        precedo_wait_first_success((precedo_future *[]){loser.future, winner.future}, 2, TOO_LONG, &index));
    CHECK(index == 1);
    EITHER(probe_finish(&loser) == PRECEDO_CANCELLED);
    CHECK_OK(probe_finish(&winner));
    executor_end(executor);
}

/* `other` is an array of two. */
static int body_wait_for_a_success(struct probe *self) {
    gate_pass(&self->gate);
    precedo_future *const futures[] = {self->other[0].future, self->other[1].future};
    return (int)precedo_wait_first_success(futures, 2, PRECEDO_FOREVER, NULL);
}

/* One candidate waits for the waiter, which is no cycle until the other has failed. */
SCENARIO(wait, failure_leaves_a_cycle, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct promised promised;
    make_promise(&promised);
    struct probe candidates[] = {{.future = promised.future}, {.executor = executor, .body = body_get_other}};
    struct probe waiter = {.executor = executor, .body = body_wait_for_a_success, .other = candidates};
    candidates[1].other = &waiter;
    probe_hold_worker(&waiter);
    probe_hold_worker(&candidates[1]);
    gate_open(&waiter.gate);
    machine_explore(true);
    precedo_promise_release(promised.promise);
    CHECK_STATUS(probe_get(&waiter), PRECEDO_FAILED);
    machine_explore(false);
    probe_get(&candidates[1]);
    CHECK(precedo_future_error(waiter.future) == PRECEDO_DEADLOCK ||
          precedo_future_error(candidates[1].future) == PRECEDO_DEADLOCK);
    precedo_future_release(promised.future);
    precedo_future_release(candidates[1].future);
    precedo_future_release(waiter.future);
    executor_end(executor);
}

static precedo_completions *make_queue(void) {
    precedo_completions *queue = NULL;
    CHECK_OK(precedo_completions_create(&queue));
    return queue;
}

/* As an event loop does: it looks only when the descriptor is readable. `context` is data to read. */
static void collect(precedo_completions *queue, size_t count, size_t at_a_time) {
    while (count > 0) {
        bell_wait(precedo_completions_fd(queue), NEVER);
        precedo_completion taken[4];
        for (size_t i = precedo_completions_take(queue, taken, at_a_time); i-- > 0; count--) {
            CHECK(precedo_future_is_done(taken[i].future) && data_read(taken[i].context));
            precedo_future_release(taken[i].future);
        }
    }
}

static void collect_two_jobs(size_t at_a_time) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    precedo_completions *const queue = make_queue();
    struct probe jobs[2];
    for (int i = 0; i < 2; i++) {
        jobs[i] =
            (struct probe){executor, {.completions = queue, .context = &jobs[i].data}, .detached = true};
        probe_submit(&jobs[i]);
    }
    machine_explore(true);
    collect(queue, 2, at_a_time);
    precedo_completions_destroy(queue);
    executor_end(executor);
}

SCENARIO(completions, emptying_against_an_ending, SMALL) {
    collect_two_jobs(4);
}

SCENARIO(completions, taking_one_against_an_ending, SMALL) {
    collect_two_jobs(1);
}

/* The two share no lock, and the worker's mark on the queue is not to be trusted. */
SCENARIO(completions, niced_worker_against_a_promise, LARGE) {
    precedo_completions *const queue = make_queue();
    struct promised promised;
    make_promise(&promised);
    CHECK_OK(precedo_completions_add(queue, promised.future, &promised.result));
    precedo_future_release(promised.future);
    struct probe job = {.executor = EXECUTOR(.worker_nice = 1), .detached = true};
    job.job = (precedo_job){.completions = queue, .context = &job.data};
    probe_submit(&job);
    machine_explore(true);
    const thread_handle other = spawn(thread_resolve, &promised);
    collect(queue, 2, 1);
    precedo_completions_destroy(queue);
    thread_join(other);
    executor_end(job.executor);
}

SCENARIO(completions, add_and_wait_against_finish, SMALL) {
    precedo_completions *const queue = make_queue();
    struct probe job = {.executor = EXECUTOR(.workers = 1)};
    machine_explore(true);
    probe_submit(&job);
    CHECK_OK(precedo_completions_add(queue, job.future, &job.data));
    precedo_future_release(job.future);
    CHECK_OK(precedo_completions_wait(queue, TOO_LONG));
    collect(queue, 1, 1);
    precedo_completions_destroy(queue);
    executor_end(job.executor);
}

SCENARIO(completions, destroy_against_endings, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    precedo_completions *const queue = make_queue();
    struct probe first = {.executor = executor, .owns = true, .detached = true, .job.completions = queue};
    struct probe second = first;
    probe_submit(&first);
    probe_submit(&second);
    machine_explore(true);
    precedo_completions_destroy(queue);
    executor_end(executor);
    CHECK(first.result_drops == 1 && second.result_drops == 1);
}
