/* Giving a worker up between steps. */

#include "scene.h"

TestSuite(yield, .timeout = 60);

static struct counter calls, drops;

static int ask_after_each_post(void *arg, void **result) {
    REQUIRE(!precedo_should_yield());
    post_mark(6, "");
    post_mark(5, "");
    REQUIRE(!precedo_should_yield());
    precedo_future *const more_urgent = submit(executor, 4, job_forbidden, NULL);
    REQUIRE(precedo_should_yield() && precedo_should_yield());
    REQUIRE(precedo_future_cancel(more_urgent, false) && !precedo_should_yield());
    precedo_future_release(more_urgent);

    precedo_future *const delayed = SUBMIT(executor, job_forbidden, .priority = 4, .delay = HOUR);
    REQUIRE(!precedo_should_yield() && precedo_future_cancel(delayed, false));
    precedo_future_release(delayed);
    return job_echo(arg, result);
}

Test(yield, is_advised_only_while_more_urgent_work_is_ready) {
    START(.workers = 1);
    cr_assert_eq(finish(submit(executor, 5, ask_after_each_post, NULL)), PRECEDO_OK);
    end_scene();
}

static int post_and_ask(void *priority, void **result) {
    (void)result;
    post(executor, (int)(intptr_t)priority, job_at_gate, &gate);
    trail_add(precedo_should_yield() ? "yes " : "no ");
    gate_await_arrivals(&gate, 1);
    trail_add(precedo_should_yield() ? "yes " : "no ");
    post_mark((int)(intptr_t)priority, "");
    trail_add(precedo_should_yield() ? "yes" : "no");
    return 0;
}

static void check_advice(unsigned workers, unsigned urgent_workers, int asker, intptr_t newcomer) {
    START(.workers = workers, .urgent_workers = urgent_workers);
    REQUIRE_OK(finish(submit(executor, asker, post_and_ask, (void *)newcomer)));
    cr_assert_str_eq(end_scene(), "no no yes");
}

Test(yield, is_not_advised_while_an_idle_worker_will_take_it) {
    check_advice(2, 0, 5, 4);
}

Test(yield, or_an_idle_urgent_worker) {
    check_advice(1, 1, 5, -1);
}

Test(yield, or_on_an_urgent_worker_an_idle_ordinary_one) {
    check_advice(1, 1, -1, -2);
}

static atomic_uint told;
static struct gate second_gate;

static int ask_once_between_gates(void *arg, void **result) {
    gate_pass(&gate);
    told += precedo_should_yield();
    return job_at_gate(arg, result);
}

/* Four ordinary workers, and then the urgent ones, each run a job that asks once. */
static unsigned jobs_told_to_yield(unsigned urgent_workers, unsigned newcomers) {
    gate = second_gate = (struct gate){0};
    told = 0;
    START(.workers = 4, .urgent_workers = urgent_workers);
    for (unsigned i = 0; i < 4 + urgent_workers; i++) {
        post(executor, i < 4 ? PRECEDO_BATCH : -1, ask_once_between_gates, &second_gate);
        gate_await_arrivals(&gate, i + 1);
    }
    for (unsigned i = 0; i < newcomers; i++) post_mark(-2, "");
    gate_open(&gate);
    gate_await_arrivals(&second_gate, 4 + urgent_workers);
    gate_open(&second_gate);
    end_scene();
    return told;
}

Test(yield, one_urgent_job_makes_one_job_of_four_yield) {
    cr_assert_eq(jobs_told_to_yield(0, 1), 1);
}

Test(yield, and_one_of_five_beside_a_busy_urgent_worker) {
    for (int round = 0; round < 50; round++) cr_assert_eq(jobs_told_to_yield(1, 1), 1);
}

Test(yield, three_make_three) {
    cr_assert_eq(jobs_told_to_yield(0, 3), 3);
}

static int yield_once(void *arg, void **result) {
    REQUIRE(!*result && precedo_attempt() == 1);
    *result = &drops;
    trail_add(arg);
    if (counter_add(&calls) > 1) return 0;
    precedo_set_progress(0.5);
    post_mark(5, "e");
    post(executor, 4, job_at_gate, &gate);
    post_mark(4, "u");
    return precedo_yield();
}

/* Returns with it back in the queue, and the worker at the gate. */
static precedo_future *have_yielded(precedo_job job) {
    START(.workers = 1);
    precedo_executor_pause(executor);
    job.run = yield_once;
    job.arg = MARK("Y");
    job.priority = 5;
    job.drop_result = count_call;
    precedo_future *const future = submit_job(executor, &job);
    post_mark(5, "d");
    precedo_executor_resume(executor);
    gate_await_arrivals(&gate, 1);
    return future;
}

Test(yield, keeps_its_place_its_future_and_its_argument_and_drops_its_result) {
    precedo_future *const future = have_yielded((precedo_job){.drop_arg = mark_call});
    cr_assert(!precedo_future_is_done(future) && !precedo_future_is_running(future));
    cr_assert_eq(counter_read(&drops), 1);
    cr_assert_eq(precedo_future_progress(future), 0.5);
    cr_assert_str_eq(end_scene(), "YuYYde");
    cr_assert_eq(precedo_future_attempts(future), 1);
    cr_assert_eq(final_status(future), PRECEDO_OK);
    cr_assert_eq(counter_read(&drops), 2);
}

Test(yield, counts_as_queued_for_cancel) {
    precedo_future *const future = have_yielded((precedo_job){.drop_arg = mark_call});
    cr_assert(precedo_future_cancel(future, false));
    cr_assert_null(precedo_future_take(future));
    cr_assert_eq(precedo_future_attempts(future), 1);
    cr_assert_eq(final_status(future), PRECEDO_CANCELLED);
    cr_assert_str_eq(end_scene(), "YYude");
}

Test(yield, counts_as_queued_for_a_new_priority) {
    precedo_future *const future = have_yielded((precedo_job){0});
    REQUIRE_OK(precedo_future_set_priority(future, 5));
    cr_assert_str_eq(end_scene(), "YudeY");
    precedo_future_release(future);
}

static int yield_in_turn(void *own_gate, void **result) {
    (void)result;
    struct gate *const own = own_gate;
    if (counter_read(&own->arrived)) return job_mark(own == &gate ? MARK("first ") : MARK("second "), result);
    gate_pass(own);
    return precedo_yield();
}

Test(yield, two_equals_resume_in_their_first_order_on_any_worker) {
    START(.workers = 2);
    precedo_future *const first = submit(executor, 5, yield_in_turn, &gate);
    precedo_future *const second = submit(executor, 5, yield_in_turn, &second_gate);
    gate_await_arrivals(&gate, 1);
    gate_await_arrivals(&second_gate, 1);
    precedo_executor_pause(executor);
    gate_open(&gate);
    AWAIT(!precedo_future_is_running(first));
    gate_open(&second_gate);
    AWAIT(!precedo_future_is_running(second));

    precedo_future *const occupant = submit(executor, 4, job_until_stopped, NULL);
    precedo_executor_resume(executor);
    cr_assert(finish(first) == PRECEDO_OK && finish(second) == PRECEDO_OK);
    precedo_future_cancel(occupant, true);
    precedo_future_release(occupant);
    cr_assert_str_eq(end_scene(), "first second ");
}

static int change_its_mind(void *how, void **result) {
    (void)result;
    REQUIRE(counter_add(&calls) <= 2);
    const int code = precedo_yield();
    return how ? precedo_fail(code, "failed after all") : 0;
}

Test(yield, counts_only_if_its_value_is_returned) {
    START(.workers = 1);
    cr_assert_eq(run_job(change_its_mind, NULL), PRECEDO_OK);
    cr_assert_eq(run_job(change_its_mind, &calls), PRECEDO_FAILED);
    end_scene();
}
