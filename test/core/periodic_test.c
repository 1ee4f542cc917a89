/* Jobs that run again and again. */
#include "scene.h"

TestSuite(periodic, .timeout = 60);

#define PERIOD PRECEDO_MS(10)

enum {
    RUNS = 5
};

struct log {
    precedo_duration first_takes, others_take;
    unsigned runs;
    precedo_duration began[RUNS], ended[RUNS];
};

static struct counter calls, drops;

/* Ends the series by failing. */
static int log_run(void *arg, void **result) {
    (void)result;
    static atomic_bool running;
    REQUIRE(!atomic_exchange(&running, true));
    struct log *const log = arg;
    log->began[log->runs] = time_now();
    let_pass(log->runs == 0 ? log->first_takes : log->others_take);
    log->ended[log->runs++] = time_now();
    running = false;
    return log->runs == RUNS;
}

/* Returns a time from before the first beat. */
static precedo_duration run_series(struct log *log, precedo_spacing spacing) {
    const precedo_duration start = time_now();
    REQUIRE_STATUS(finish(SUBMIT(executor, log_run, log, .period = PERIOD, .spacing = spacing)),
                   PRECEDO_FAILED);
    return start;
}

static bool keeps_the_beat(void) {
    struct log log = {.first_takes = PERIOD / 2, .others_take = PERIOD / 2};
    const precedo_duration start = run_series(&log, PRECEDO_FIXED_RATE);
    for (int i = 0; i < RUNS; i++) REQUIRE(log.began[i] >= start + i * PERIOD);
    for (int i = 1; i < RUNS; i++)
        if (log.began[i] - log.ended[i - 1] < PERIOD * 3 / 4) return true;
    return false;
}

Test(periodic, a_fixed_rate_counts_from_beat_to_beat) {
    START(.workers = 4);
    AWAIT(keeps_the_beat());
    end_scene();
}

Test(periodic, a_fixed_gap_counts_from_the_end_of_a_run) {
    START(.workers = 4);
    struct log log = {.first_takes = PERIOD / 2, .others_take = PERIOD / 2};
    run_series(&log, PRECEDO_FIXED_GAP);
    for (int i = 1; i < RUNS; i++) cr_assert_geq(log.began[i] - log.ended[i - 1], PERIOD);
    end_scene();
}

Test(periodic, a_long_run_neither_overlaps_the_next_nor_leaves_a_heap_of_them) {
    START(.workers = 4);
    struct log log = {.first_takes = RUNS * PERIOD};
    run_series(&log, PRECEDO_FIXED_RATE);
    cr_assert_geq(log.began[RUNS - 1] - log.ended[0], (RUNS - 2) * PERIOD);
    end_scene();
}

Test(periodic, nor_does_a_long_wait_for_a_worker) {
    START_HELD(.workers = 1);
    struct log log = {0};
    precedo_future *const future = SUBMIT(executor, log_run, &log, .period = PERIOD, .delay = 1);
    let_pass(RUNS * PERIOD);
    gate_open(&gate);
    cr_assert_eq(finish(future), PRECEDO_FAILED);
    cr_assert_geq(log.began[RUNS - 1] - log.ended[0], (RUNS - 2) * PERIOD);
    end_scene();
}

static int count_with_result(void *arg, void **result) {
    REQUIRE(!*result);
    *result = &drops;
    return job_count(arg, result);
}

Test(periodic, ends_on_cancel_with_every_result_dropped) {
    START(.workers = 2);
    precedo_future *const future =
        SUBMIT(executor, count_with_result, &calls, .period = 1000, .drop_result = count_call);
    counter_await(&calls, 10);
    cr_assert_eq(precedo_future_cancel_and_wait(future, NULL), PRECEDO_CANCELLED);
    precedo_future_release(future);
    const unsigned runs = counter_read(&calls);
    let_pass(A_MOMENT);
    cr_assert(counter_read(&calls) == runs && counter_read(&drops) == runs);
    end_scene();
}

Test(periodic, a_drain_lets_a_run_finish_and_starts_no_other) {
    START(.workers = 1);
    precedo_future *const future = SUBMIT(executor, job_at_gate, &gate, .period = 1);
    gate_await_arrivals(&gate, 1);
    precedo_executor_shutdown(executor, PRECEDO_DRAIN);
    cr_assert_not(precedo_future_is_done(future));
    end_scene();
    cr_assert_eq(final_status(future), PRECEDO_CANCELLED);
    cr_assert_eq(counter_read(&gate.arrived), 1);
}

static int succeed_at_second_attempt_twice(void *arg, void **result) {
    (void)result;
    trail_add(precedo_attempt() == 1 ? "1" : "2");
    return precedo_attempt() == 1 || counter_add(arg) == 3;
}

Test(periodic, each_run_has_its_retries_anew) {
    START(.workers = 1);
    cr_assert_eq(
        finish(SUBMIT(executor, succeed_at_second_attempt_twice, &calls, .period = 1000, .retries = 1)),
        PRECEDO_FAILED);
    cr_assert_str_eq(end_scene(), "121212");
}
