#include "scenario.h"

static struct counter calls, drops;

static void count_ending(void *counter, precedo_future *future) {
    REQUIRE(precedo_future_is_done(future));
    counter_add(counter);
}

static precedo_promise *make_promise(precedo_future **future) {
    static const precedo_promise_hooks hooks = {.drop_context = count_call};
    const precedo_promise_options options = {
        .priority = 5, .label = "promise", .hooks = &hooks, .context = &drops};
    precedo_promise *promise;
    PERSIST(precedo_promise_create(&options, &promise, future));
    return promise;
}

static void keep_and_break_promises(void) {
    precedo_future *futures[3];
    precedo_promise *promises[3];
    for (size_t i = 0; i < 3; i++) {
        promises[i] = make_promise(&futures[i]);
        PERSIST(precedo_future_on_done(futures[i], count_ending, &calls));
    }
    REQUIRE_OK(precedo_promise_fail(promises[0], 4, "code %d", 4));
    REQUIRE_OK(precedo_promise_complete(promises[1], PRECEDO_FAILED, 4, "code 4", NULL));
    for (size_t i = 0; i < 3; i++) precedo_promise_release(promises[i]);
    for (size_t i = 0; i < 2; i++) REQUIRE(says_or_lost(precedo_future_message(futures[i]), "code 4"));
    for (size_t i = 0; i < 3; i++) expect(futures[i], i < 2 ? PRECEDO_FAILED : PRECEDO_CANCELLED);
    REQUIRE(counter_read(&calls) == 3 && counter_read(&drops) == 3);
}

static void submit_with_everything(void) {
    precedo_executor *const executor = CREATE(.workers = 1);
    precedo_group *group;
    precedo_completions *completions;
    PERSIST(precedo_group_create(executor, &group));
    PERSIST(precedo_completions_create(&completions));
    precedo_future *const first = ACCEPTED(executor, job_echo, .delay = 1000);
    PERSIST(precedo_completions_add(completions, first, NULL));
    precedo_future *const second = ACCEPTED(
        executor, job_echo, &drops, .drop_arg = count_call, .label = "all", .after = &first, .after_count = 1,
        .group = group, .on_done = count_ending, .completions = completions, .context = &calls);
    PERSIST(precedo_completions_add(completions, second, NULL));
    expect(first, PRECEDO_OK);
    expect(second, PRECEDO_OK);
    retire(executor);

    REQUIRE(counter_read(&calls) == 1 && counter_read(&drops) == 1 &&
            precedo_group_count(group).succeeded == 1);
    precedo_completion taken[2];
    REQUIRE(precedo_completions_wait(completions, 0) == PRECEDO_OK &&
            precedo_completions_take(completions, taken, 2) == 2);
    for (size_t i = 0; i < 2; i++) precedo_future_release(taken[i].future);
    precedo_completions_destroy(completions);
    precedo_group_release(group);
}

enum {
    FAN_IN = 8
};

static void lend_priority_and_pass_a_failure_down(void) {
    precedo_executor *const executor = CREATE(.workers = 1, .urgent_workers = 1);
    precedo_executor *const other = CREATE(.workers = 1);
    precedo_future *sources[FAN_IN];
    precedo_promise *const promise = make_promise(&sources[0]);
    for (size_t i = 1; i < FAN_IN; i++)
        sources[i] = ACCEPTED(i % 2 ? executor : other, job_forbidden, .priority = 5,
                              .after = &sources[i - 1], .after_count = 1);
    precedo_future *const sink =
        ACCEPTED(executor, job_forbidden, .priority = -5, .after = sources, .after_count = FAN_IN);
    REQUIRE_OK(precedo_future_set_priority(sink, -6));
    REQUIRE(precedo_future_priority(sources[1]) == -6 || faults_struck());

    REQUIRE_OK(precedo_promise_fail(promise, 4, "code 4"));
    precedo_promise_release(promise);
    REQUIRE_STATUS(precedo_future_get(sink, NULL), PRECEDO_FAILED);
    REQUIRE(precedo_future_error(sink) == 4 && says_or_lost(precedo_future_message(sink), "code 4"));
    precedo_future_release(sink);
    for (size_t i = 0; i < FAN_IN; i++) expect(sources[i], PRECEDO_FAILED);
    retire(other);
    retire(executor);
}

/* Judging a dependent takes memory. Without it, the drain cancels one that it could have finished. */
static void drain_with_dependents(void) {
    static struct gate gate;
    precedo_executor *const executor = CREATE(.workers = 1);
    precedo_executor *const other = CREATE(.workers = 1);
    precedo_future *doomed[3];
    precedo_promise *const promise = make_promise(&doomed[0]);
    precedo_future *viable[3] = {ACCEPTED(other, job_at_gate, &gate)};
    for (size_t i = 1; i < 3; i++) {
        precedo_executor *const home = i == 1 ? other : executor;
        doomed[i] = ACCEPTED(home, job_forbidden, .after = &doomed[i - 1], .after_count = 1);
        viable[i] = ACCEPTED(home, job_echo, .after = &viable[i - 1], .after_count = 1);
    }
    precedo_executor_shutdown(executor, PRECEDO_DRAIN);
    gate_open(&gate);
    end_executor(executor);
    REQUIRE(precedo_future_is_cancelled(doomed[2]));
    precedo_promise_release(promise);
    for (size_t i = 0; i < 3; i++) {
        expect(doomed[i], PRECEDO_CANCELLED);
        const precedo_status status = finish(viable[i]);
        REQUIRE(status == PRECEDO_OK || (i == 2 && status == PRECEDO_CANCELLED && faults_struck()));
    }
    retire(other);
}

static precedo_status wait_briefly_for_any(precedo_future *const *futures) {
    const precedo_status status = precedo_wait_any(futures, 3, 1000, NULL);
    REQUIRE(status != PRECEDO_OK);
    return status == PRECEDO_TIMEOUT ? PRECEDO_OK : status;
}

static int wait_in_every_way(void *executor, void **result) {
    (void)result;
    precedo_future *chain[3] = {ACCEPTED(executor, job_count, &calls)};
    for (size_t i = 1; i < 3; i++)
        chain[i] = ACCEPTED(executor, job_count, &calls, .after = &chain[i - 1], .after_count = 1);
    PERSIST(wait_briefly_for_any(chain));
    PERSIST(precedo_future_get(chain[2], NULL));

    precedo_future *const rivals[] = {ACCEPTED(executor, job_fail), ACCEPTED(executor, job_count, &calls),
                                      ACCEPTED(executor, job_forbidden, .delay = PATIENCE)};
    size_t index;
    PERSIST(precedo_wait_first_success(rivals, 3, PRECEDO_FOREVER, &index));
    REQUIRE(index == 1 && precedo_future_is_cancelled(rivals[2]));

    precedo_future *const pair[] = {ACCEPTED(executor, job_count, &calls),
                                    ACCEPTED(executor, job_count, &calls)};
    PERSIST(precedo_wait_all(pair, 2, PRECEDO_FOREVER));
    REQUIRE(counter_read(&calls) == 6);
    for (size_t i = 0; i < 3; i++) precedo_future_release(chain[i]);
    for (size_t i = 0; i < 3; i++) precedo_future_release(rivals[i]);
    for (size_t i = 0; i < 2; i++) precedo_future_release(pair[i]);
    return 0;
}

static void wait_inside_a_job(void) {
    precedo_executor *const executor = CREATE(.workers = 1);
    expect(ACCEPTED(executor, wait_in_every_way, executor), PRECEDO_OK);
    retire(executor);
}

static int forbid_item(void *context, size_t index) {
    (void)index;
    return job_forbidden(context, NULL);
}

static int use_a_group(void *executor, void **result) {
    (void)result;
    precedo_group *group;
    PERSIST(precedo_group_create(executor, &group));
    for (int i = 0; i < 3; i++) precedo_future_release(ACCEPTED(executor, job_count, &calls, .group = group));
    PERSIST(precedo_group_wait(group, PRECEDO_FOREVER));
    REQUIRE(counter_read(&calls) == 3);

    precedo_future *loop;
    PERSIST(precedo_for_each(executor, 0, 10, forbid_item, NULL, &loop));
    PERSIST(precedo_group_add(group, loop));
    precedo_future_release(ACCEPTED(executor, job_forbidden, .group = group));
    size_t count;
    PERSIST(precedo_group_set_priority(group, 3, &count));
    REQUIRE(count == 2 && precedo_future_priority(loop) == 3);
    PERSIST(precedo_group_cancel(group, true, &count));
    REQUIRE(count == 2 && precedo_group_count(group).cancelled == 2);
    expect(loop, PRECEDO_CANCELLED);
    precedo_group_release(group);
    return 0;
}

static void steer_a_group(void) {
    precedo_executor *const executor = CREATE(.workers = 1);
    expect(ACCEPTED(executor, use_a_group, executor), PRECEDO_OK);
    retire(executor);
}

const struct scenario compose_scenarios[] = {
    {"keep and break promises", keep_and_break_promises, ANY_RESOURCE},
    {"submit with everything", submit_with_everything, ANY_RESOURCE},
    {"lend priority and pass a failure down", lend_priority_and_pass_a_failure_down, ANY_RESOURCE},
    {"drain with dependents", drain_with_dependents, ANY_RESOURCE},
    {"wait inside a job", wait_inside_a_job, ANY_RESOURCE},
    {"steer a group", steer_a_group, ANY_RESOURCE},
    {0},
};
