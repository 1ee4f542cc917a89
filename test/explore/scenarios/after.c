/* Jobs that start after others, and the priority that they lend meanwhile. */
#include "probe.h"

/* `other` is an array of its prerequisites. */
static int body_read_prerequisites(struct probe *self) {
    for (size_t i = 0; i < self->job.after_count; i++) {
        CHECK(precedo_future_is_done(precedo_prerequisite(i)));
        data_read(&self->other[i].data);
    }
    return 0;
}

static precedo_status submit_after(struct probe *dependent, struct probe *prerequisites, size_t count) {
    precedo_future *futures[2];
    for (size_t i = 0; i < count; i++) futures[i] = prerequisites[i].future;
    dependent->job.after = futures;
    dependent->job.after_count = count;
    dependent->other = prerequisites;
    dependent->body = body_read_prerequisites;
    const precedo_status status = probe_try_submit(dependent);
    dependent->job.after = NULL;
    return status;
}

/* Where a prerequisite is, which decides whose lock its ending holds. */
enum distance {
    SAME_LANE,
    OTHER_LANE,
    OTHER_EXECUTOR
};

/* A prerequisite that is running, and a more urgent dependent that is yet to be submitted. */
struct pair {
    struct probe first, then;
};

static void begin_pair(struct pair *pair, enum distance distance) {
    precedo_executor *const executor = EXECUTOR(.urgent_workers = distance == OTHER_LANE);
    pair->first = (struct probe){.executor = executor, .owns = true};
    pair->then = (struct probe){.executor = distance == OTHER_EXECUTOR ? EXECUTOR(.workers = 1) : executor,
                                .owns = true,
                                .job.priority = PRECEDO_INTERACTIVE};
    probe_hold_worker(&pair->first);
}

/* The prerequisite's future has been released. */
static void end_pair(struct pair *pair) {
    executor_end(pair->first.executor);
    if (pair->then.executor != pair->first.executor) executor_end(pair->then.executor);
    CHECK(pair->first.result_drops == 1 && pair->then.result_drops == pair->then.runs);
}

static void submit_against_ending(enum distance distance) {
    struct pair pair;
    begin_pair(&pair, distance);
    gate_open(&pair.first.gate);
    machine_explore(true);
    CHECK_OK(submit_after(&pair.then, &pair.first, 1));
    precedo_future_release(pair.first.future);
    CHECK_OK(probe_finish(&pair.then));
    end_pair(&pair);
}

static void cancel_against_ending(enum distance distance) {
    struct pair pair;
    begin_pair(&pair, distance);
    CHECK_OK(submit_after(&pair.then, &pair.first, 1));
    precedo_future_release(pair.first.future);
    gate_open(&pair.first.gate);
    machine_explore(true);
    const bool cancelled = EITHER(precedo_future_cancel(pair.then.future, false));
    CHECK_STATUS(probe_finish(&pair.then), cancelled ? PRECEDO_CANCELLED : PRECEDO_OK);
    end_pair(&pair);
}

SCENARIO(after, submit_against_ending, SMALL) {
    submit_against_ending(SAME_LANE);
}

SCENARIO(after, submit_against_ending_in_other_lane, LARGE) {
    submit_against_ending(OTHER_LANE);
}

SCENARIO(after, submit_against_ending_elsewhere, LARGE) {
    submit_against_ending(OTHER_EXECUTOR);
}

SCENARIO(after, cancel_against_ending, SMALL) {
    cancel_against_ending(SAME_LANE);
}

SCENARIO(after, cancel_against_ending_in_other_lane, SMALL) {
    cancel_against_ending(OTHER_LANE);
}

SCENARIO(after, cancel_against_ending_elsewhere, SMALL) {
    cancel_against_ending(OTHER_EXECUTOR);
}

static void *thread_release_promise(void *promise) {
    precedo_promise_release(promise);
    return NULL;
}

static void *thread_resolve_promise(void *promise) {
    CHECK_OK(precedo_promise_resolve(promise, NULL));
    return thread_release_promise(promise);
}

static thread_handle promise_in_thread(struct probe *probe, void *(*end)(void *promise)) {
    precedo_promise *promise = NULL;
    CHECK_OK(precedo_promise_create(NULL, &promise, &probe->future));
    return spawn(end, promise);
}

/* The two end under different locks, while the dependent is attaching to them. */
static precedo_status join_job_and_promise(void *(*end)(void *promise)) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe firsts[] = {{.executor = executor}, {0}};
    struct probe then = {.executor = executor, .owns = true};
    probe_hold_worker(&firsts[0]);
    gate_open(&firsts[0].gate);
    const thread_handle other = promise_in_thread(&firsts[1], end);
    machine_explore(true);
    CHECK_OK(submit_after(&then, firsts, 2));
    const precedo_status status = probe_finish(&then);
    machine_explore(false);
    thread_join(other);
    for (int i = 0; i < 2; i++) precedo_future_release(firsts[i].future);
    executor_end(executor);
    return status;
}

SCENARIO(after, two_endings_at_once, LARGE) {
    CHECK_OK(join_job_and_promise(thread_resolve_promise));
}

SCENARIO(after, a_success_against_a_failure, LARGE) {
    CHECK_STATUS(join_job_and_promise(thread_release_promise), PRECEDO_CANCELLED);
}

/* The promise's thread queues the dependent in an executor that is going away. */
SCENARIO(after, promise_against_destroy, SMALL) {
    struct probe first = {0};
    struct probe then = {.executor = EXECUTOR(.workers = 1), .owns = true};
    const thread_handle other = promise_in_thread(&first, thread_resolve_promise);
    CHECK_OK(submit_after(&then, &first, 1));
    precedo_future_release(first.future);
    machine_explore(true);
    CHECK_OK(precedo_executor_destroy(then.executor));
    CHECK(precedo_future_is_done(then.future));
    thread_join(other);
    EITHER(probe_finish(&then) == PRECEDO_OK);
}

/* The drain searches another executor for a promise, which ends meanwhile. */
SCENARIO(after, drain_against_a_promise_twice_removed, LARGE) {
    struct probe first = {0};
    struct probe between = {.executor = EXECUTOR(.workers = 1)};
    struct probe last = {.executor = EXECUTOR(.workers = 1), .owns = true};
    const thread_handle other = promise_in_thread(&first, thread_resolve_promise);
    CHECK_OK(submit_after(&between, &first, 1));
    CHECK_OK(submit_after(&last, &between, 1));
    precedo_future_release(first.future);
    precedo_future_release(between.future);
    machine_explore(true);
    precedo_executor_shutdown(last.executor, PRECEDO_DRAIN);
    EITHER(probe_finish(&last) == PRECEDO_OK);
    executor_end(last.executor);
    thread_join(other);
    executor_end(between.executor);
}

SCENARIO(after, submit_against_abort, SMALL) {
    struct pair pair;
    begin_pair(&pair, SAME_LANE);
    machine_explore(true);
    const thread_handle other = spawn(thread_abort, pair.first.executor);
    if (EITHER(submit_after(&pair.then, &pair.first, 1) == PRECEDO_OK))
        CHECK_STATUS(probe_finish(&pair.then), PRECEDO_CANCELLED);
    thread_join(other);
    machine_explore(false);
    gate_open(&pair.first.gate);
    precedo_future_release(pair.first.future);
    end_pair(&pair);
}

/* The only worker must run the prerequisite and then the dependent, or hear that the first was cancelled. */
SCENARIO(after, nested_get_against_cancel, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe first = {.executor = executor};
    struct probe then = {.executor = executor};
    struct probe getter = {.executor = executor, .body = body_get_other_after_gate, .other = &then};
    probe_hold_worker(&getter);
    probe_submit(&first);
    CHECK_OK(submit_after(&then, &first, 1));
    gate_open(&getter.gate);
    machine_explore(true);
    const bool cancelled = EITHER(precedo_future_cancel(first.future, false));
    precedo_future_release(first.future);
    CHECK_STATUS(probe_finish(&getter), cancelled ? PRECEDO_FAILED : PRECEDO_OK);
    CHECK_STATUS(probe_finish(&then), cancelled ? PRECEDO_CANCELLED : PRECEDO_OK);
    executor_end(executor);
}

/* Loans. A paused executor holds a chain of three, each waiting for the one before. */

struct chain {
    precedo_executor *executor;
    struct probe links[3];
};

static void make_chain(struct chain *chain) {
    chain->executor = EXECUTOR(.urgent_workers = 1);
    precedo_executor_pause(chain->executor);
    for (int i = 0; i < 3; i++) {
        chain->links[i] = (struct probe){.executor = chain->executor, .job.priority = PRECEDO_BATCH};
        CHECK_OK(i ? submit_after(&chain->links[i], &chain->links[i - 1], 1)
                   : probe_try_submit(chain->links));
    }
}

static void end_chain(struct chain *chain) {
    machine_explore(false);
    precedo_executor_resume(chain->executor);
    for (int i = 0; i < 3; i++) probe_finish(&chain->links[i]);
    executor_end(chain->executor);
}

SCENARIO(loan, ends_with_a_cancel, SMALL) {
    struct chain chain;
    make_chain(&chain);
    machine_explore(true);
    const thread_handle other = spawn(thread_promote, chain.links[2].future);
    CHECK(precedo_future_cancel(chain.links[2].future, false));
    thread_join(other);
    for (int i = 0; i < 2; i++) CHECK(precedo_future_priority(chain.links[i].future) == PRECEDO_BATCH);
    end_chain(&chain);
}

SCENARIO(loan, follows_the_last_change, LARGE) {
    struct chain chain;
    make_chain(&chain);
    machine_explore(true);
    const thread_handle other = spawn(thread_promote, chain.links[2].future);
    CHECK_OK(precedo_future_set_priority(chain.links[2].future, PRECEDO_NORMAL));
    thread_join(other);
    const int last = precedo_future_priority(chain.links[2].future);
    EITHER(last == PRECEDO_NORMAL);
    for (int i = 0; i < 2; i++) CHECK(precedo_future_priority(chain.links[i].future) == last);
    end_chain(&chain);
}

SCENARIO(loan, against_the_borrowers_own_change, LARGE) {
    struct chain chain;
    make_chain(&chain);
    machine_explore(true);
    const thread_handle other = spawn(thread_promote, chain.links[2].future);
    CHECK_OK(precedo_future_set_priority(chain.links[1].future, PRECEDO_NORMAL));
    thread_join(other);
    machine_explore(false);
    CHECK(precedo_future_priority(chain.links[0].future) == PRECEDO_INTERACTIVE);
    CHECK(precedo_future_cancel(chain.links[2].future, false));
    for (int i = 0; i < 2; i++) CHECK(precedo_future_priority(chain.links[i].future) == PRECEDO_NORMAL);
    end_chain(&chain);
}

SCENARIO(loan, against_the_chain_running, LARGE) {
    struct chain chain;
    make_chain(&chain);
    precedo_executor_resume(chain.executor);
    machine_explore(true);
    thread_promote(chain.links[2].future);
    CHECK_OK(probe_get(&chain.links[2]));
    end_chain(&chain);
}

/* The loan reaches a job that is running, which then has to wait in the other lane. */
SCENARIO(loan, against_a_yield, LARGE) {
    precedo_executor *const executor = EXECUTOR(.urgent_workers = 1);
    struct probe first = {.executor = executor, .body = body_yield_once};
    struct probe then = {.executor = executor, .job.priority = PRECEDO_INTERACTIVE};
    probe_hold_worker(&first);
    gate_open(&first.gate);
    machine_explore(true);
    CHECK_OK(submit_after(&then, &first, 1));
    EITHER(precedo_future_cancel(then.future, false));
    CHECK_OK(probe_finish(&first));
    probe_finish(&then);
    executor_end(executor);
}
