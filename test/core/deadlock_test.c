/* Calls that could only return after their own caller had. */
#include "scene.h"

TestSuite(deadlock, .timeout = 60);

static precedo_future *own;
static struct counter checks;

static void try_to_wait_for_own_executor(void) {
    REQUIRE_STATUS(precedo_executor_wait_idle(executor, PRECEDO_FOREVER), PRECEDO_DEADLOCK);
    REQUIRE_STATUS(precedo_executor_wait_idle(executor, HOUR), PRECEDO_DEADLOCK);
    REQUIRE_STATUS(precedo_executor_destroy(executor), PRECEDO_DEADLOCK);
    counter_add(&checks);
}

static void try_to_wait_for_self(void *arg) {
    void *result = &arg;
    REQUIRE_STATUS(precedo_future_get(own, &result), PRECEDO_DEADLOCK);
    REQUIRE(!result);
    REQUIRE_STATUS(precedo_future_get_for(own, HOUR, NULL), PRECEDO_DEADLOCK);
    try_to_wait_for_own_executor();
}

static int job_waiting_for_self(void *arg, void **result) {
    (void)result;
    try_to_wait_for_self(arg);
    return 0;
}

static void submit_own(precedo_job job) {
    REQUIRE_OK(precedo_submit_job(executor, &job, &own));
}

/* The refused destroy must have changed nothing. */
static void check_ending(precedo_status status) {
    cr_assert_eq(precedo_future_get(own, NULL), status);
    cr_assert_eq(counter_read(&checks), 1);
    gate_open(&gate);
    cr_assert_eq(run_job(job_echo, NULL), PRECEDO_OK);
    end_scene();
    precedo_future_release(own);
}

Test(deadlock, in_a_job) {
    START(.workers = 2);
    submit_own((precedo_job){.run = job_waiting_for_self});
    check_ending(PRECEDO_OK);
}

Test(deadlock, in_drop_arg_on_a_worker) {
    START(.workers = 2);
    submit_own((precedo_job){.run = job_echo, .drop_arg = try_to_wait_for_self});
    check_ending(PRECEDO_OK);
}

Test(deadlock, in_drop_arg_on_the_thread_that_cancels) {
    START_HELD(.workers = 1);
    submit_own((precedo_job){.run = job_forbidden, .drop_arg = try_to_wait_for_self});
    cr_assert(precedo_future_cancel(own, false));
    check_ending(PRECEDO_CANCELLED);
}

Test(deadlock, in_drop_arg_on_the_timer_thread) {
    START_HELD(.workers = 1);
    submit_own((precedo_job){.run = job_forbidden, .drop_arg = try_to_wait_for_self, .start_within = 1});
    check_ending(PRECEDO_EXPIRED);
}

static void on_failure_waiting_for_self(void *context, const precedo_failure *failure) {
    (void)failure;
    try_to_wait_for_self(context);
}

Test(deadlock, in_on_failure) {
    START(.workers = 1, .on_failure = on_failure_waiting_for_self);
    submit_own((precedo_job){.run = job_fail});
    check_ending(PRECEDO_FAILED);
}

static int stop_by_waiting_for_self(void *arg, void **result) {
    precedo_on_stop(try_to_wait_for_self, NULL);
    return job_until_stopped(arg, result);
}

Test(deadlock, in_a_stop_callback) {
    static struct counter started;
    START(.workers = 1);
    submit_own((precedo_job){.run = stop_by_waiting_for_self, .arg = &started});
    counter_await(&started, 1);
    cr_assert(precedo_future_cancel(own, true));
    check_ending(PRECEDO_CANCELLED);
}

static int wait_for_a_job_that_waits_for_me(void *arg, void **result) {
    (void)result;
    return (int)run_job(job_waiting_for_self, arg);
}

Test(deadlock, in_a_job_nested_in_the_one_that_it_waits_for) {
    START(.workers = 1);
    submit_own((precedo_job){.run = wait_for_a_job_that_waits_for_me});
    check_ending(PRECEDO_OK);
}

static void drop_by_waiting_for_own_executor(void *arg) {
    (void)arg;
    try_to_wait_for_own_executor();
}

Test(deadlock, in_the_drop_result_of_a_job_that_nobody_holds) {
    START(.workers = 1);
    const precedo_job job = {
        .run = job_echo, .arg = &checks, .drop_result = drop_by_waiting_for_own_executor};
    REQUIRE_OK(precedo_submit_job(executor, &job, NULL));
    end_scene();
    cr_assert_eq(counter_read(&checks), 1);
}

static void wait_for_a_delayed_job(void *arg) {
    precedo_future *const delayed = SUBMIT(executor, .run = job_echo, .delay = HOUR);
    REQUIRE_STATUS(precedo_future_get(delayed, NULL), PRECEDO_DEADLOCK);
    REQUIRE(precedo_future_cancel(delayed, false));
    precedo_future_release(delayed);
    counter_add(arg);
}

Test(deadlock, the_timer_thread_cannot_wait_for_a_timer) {
    START_HELD(.workers = 1);
    submit_own((precedo_job){job_forbidden, &checks, .drop_arg = wait_for_a_delayed_job, .start_within = 1});
    check_ending(PRECEDO_EXPIRED);
}

/* Rings of jobs, each of which waits for the next */

enum {
    MAX_RING = 6
};

static precedo_future *ring[MAX_RING];

static int get_next_after_gate(void *next, void **result) {
    gate_pass(&gate);
    const precedo_status status = precedo_future_get(*(precedo_future **)next, result);
    REQUIRE(status == PRECEDO_OK || status == PRECEDO_DEADLOCK);
    if (status == PRECEDO_DEADLOCK) counter_add(&checks);
    return 0;
}

static void check_ring_breaks_once(unsigned length, unsigned executor_count, unsigned workers) {
    gate = (struct gate){0};
    checks = (struct counter){0};
    precedo_executor *executors[MAX_RING];
    for (unsigned i = 0; i < executor_count; i++) executors[i] = EXECUTOR(.workers = workers);
    for (unsigned i = 0; i < length; i++)
        ring[i] = submit(executors[i % executor_count], 0, get_next_after_gate, &ring[(i + 1) % length]);
    gate_await_arrivals(&gate, length < executor_count * workers ? length : executor_count * workers);
    gate_open(&gate);
    for (unsigned i = 0; i < executor_count; i++) end_executor(executors[i]);
    for (unsigned i = 0; i < length; i++) REQUIRE_OK(final_status(ring[i]));
    cr_assert_eq(counter_read(&checks), 1, "%u jobs, %u executors of %u", length, executor_count, workers);
}

Test(deadlock, a_ring_across_workers_is_broken_at_one_place) {
    for (int round = 0; round < 5; round++)
        for (unsigned length = 2; length <= MAX_RING; length++)
            for (unsigned workers = 1; workers <= length; workers++)
                check_ring_breaks_once(length, 1, workers);
}

Test(deadlock, so_is_a_ring_across_executors) {
    for (int round = 0; round < 10; round++) {
        check_ring_breaks_once(2, 2, 1);
        check_ring_breaks_once(MAX_RING, MAX_RING, 1);
        check_ring_breaks_once(MAX_RING, 2, 3);
    }
}

Test(deadlock, many_waits_that_meet_in_one_job_are_no_cycle) {
    START(.workers = 6);
    precedo_future *futures[6] = {submit(executor, 0, job_at_gate, &gate)};
    gate_await_arrivals(&gate, 1);
    for (size_t i = 1; i < 6; i++) futures[i] = submit(executor, 0, job_get, futures[i / 2]);
    cr_assert_eq(precedo_future_get_for(futures[5], A_MOMENT, NULL), PRECEDO_TIMEOUT);
    end_scene();
    for (size_t i = 0; i < 6; i++) cr_assert_eq(final_status(futures[i]), PRECEDO_OK);
}

static precedo_future *submit_after(precedo_future *prerequisite) {
    return SUBMIT(executor, .run = job_echo, .after = &prerequisite, .after_count = 1);
}

static int wait_for_any_that_needs_me(void *arg, void **result) {
    precedo_future *const child = submit_after(own);
    precedo_future *const futures[] = {own, child, submit_after(child), submit_after(child)};
    for (size_t first = 0; first < 3; first++) {
        REQUIRE_STATUS(precedo_wait_any(futures + first, 2, PRECEDO_FOREVER, NULL), PRECEDO_DEADLOCK);
        REQUIRE_STATUS(precedo_wait_first_success(futures + first, 4 - first, PRECEDO_FOREVER, NULL),
                       PRECEDO_DEADLOCK);
    }
    precedo_future *const way_out[] = {futures[2], futures[3],
                                       SUBMIT(executor, job_echo, .delay = PRECEDO_MS(1))};
    REQUIRE_OK(precedo_wait_any(way_out, 3, PRECEDO_FOREVER, NULL));
    precedo_future_release(way_out[2]);
    for (size_t i = 1; i < 4; i++) precedo_future_release(futures[i]);
    return job_count(arg, result);
}

Test(deadlock, in_a_wait_for_any_of_several_that_share_the_waiter_as_a_prerequisite) {
    START(.workers = 1);
    submit_own((precedo_job){wait_for_any_that_needs_me, &checks});
    check_ending(PRECEDO_OK);
}

static int use_an_executor_of_its_own(void *arg, void **result) {
    (void)result;
    precedo_executor *const inner = EXECUTOR(.workers = 1);
    post(inner, 0, job_mark, arg);
    return precedo_executor_wait_idle(inner, PRECEDO_FOREVER) || precedo_executor_destroy(inner);
}

Test(deadlock, a_job_may_wait_for_and_destroy_another_executor) {
    START(.workers = 1);
    cr_assert_eq(run_job(use_an_executor_of_its_own, MARK("ran")), PRECEDO_OK);
    cr_assert_str_eq(end_scene(), "ran");
}
