/* Waits from the host's threads. */
#include <errno.h>
#include <signal.h>
#include <time.h>

#include "scene.h"

TestSuite(wait, .timeout = 60);

Test(wait, eight_on_one_future_and_eight_for_idle_all_return) {
    START(.workers = 2);
    precedo_future *const future = submit(executor, 0, job_at_gate, &gate);
    struct caller callers[16];
    for (size_t i = 0; i < 8; i++) {
        caller_start_blocked(&callers[i], call_get, future);
        caller_start_blocked(&callers[8 + i], call_wait_idle, executor);
    }
    gate_open(&gate);
    for (size_t i = 0; i < 16; i++) cr_assert_eq(caller_join(&callers[i]), PRECEDO_OK);
    precedo_future_release(future);
    end_scene();
}

Test(wait, a_spent_timeout_only_looks_and_a_ready_result_beats_it) {
    static const precedo_duration spent[] = {0, -1, INT64_MIN, 1};
    START_HELD(.workers = 1);
    precedo_future *const future = submit(executor, 0, job_echo, &gate);
    for (size_t i = 0; i < COUNT_OF(spent); i++) {
        cr_assert_eq(precedo_future_get_for(future, spent[i], NULL), PRECEDO_TIMEOUT);
        cr_assert_eq(precedo_executor_wait_idle(executor, spent[i]), PRECEDO_TIMEOUT);
    }
    gate_open(&gate);
    REQUIRE_OK(call_wait_idle(executor));
    for (size_t i = 0; i < COUNT_OF(spent); i++) {
        void *result = NULL;
        cr_assert_eq(precedo_future_get_for(future, spent[i], &result), PRECEDO_OK);
        cr_assert_eq(result, &gate);
        cr_assert_eq(precedo_executor_wait_idle(executor, spent[i]), PRECEDO_OK);
    }
    precedo_future_release(future);
    end_scene();
}

static precedo_status get_for_all_but_ever(void *future) {
    return precedo_future_get_for(future, PRECEDO_FOREVER - 1, NULL);
}

static precedo_status get_for_ever(void *future) {
    return precedo_future_get_for(future, PRECEDO_FOREVER, NULL);
}

Test(wait, the_longest_timeouts_wait_for_the_result) {
    START(.workers = 1);
    precedo_future *const future = submit(executor, 0, job_at_gate, &gate);
    struct caller callers[2];
    caller_start_blocked(&callers[0], get_for_all_but_ever, future);
    caller_start_blocked(&callers[1], get_for_ever, future);
    end_scene();
    cr_assert(caller_join(&callers[0]) == PRECEDO_OK && caller_join(&callers[1]) == PRECEDO_OK);
    precedo_future_release(future);
}

Test(wait, a_nanosecond_short_of_a_second_is_slept_in_full) {
    START(.workers = 1);
    precedo_future *const future = submit(executor, 0, job_at_gate, &gate);
    const precedo_duration start = time_now();
    cr_assert_eq(precedo_future_get_for(future, 999999999, NULL), PRECEDO_TIMEOUT);
    cr_assert_geq(time_since(start), 999999999);
    end_scene();
    cr_assert_eq(final_status(future), PRECEDO_OK);
}

static atomic_uint signals_caught;

static void catch_signal(int number) {
    (void)number;
    signals_caught++;
}

static void rain_signals(void) {
    REQUIRE(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = catch_signal}, NULL) == 0);
    timer_t timer;
    REQUIRE(timer_create(CLOCK_MONOTONIC,
                         &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1},
                         &timer) == 0);
    const struct timespec interval = {.tv_nsec = PRECEDO_MS(2)};
    REQUIRE(timer_settime(timer, 0, &(struct itimerspec){interval, interval}, NULL) == 0);
}

#define TIMEOUT PRECEDO_MS(40)

static bool timed_get(precedo_future *future) {
    return precedo_future_get_for(future, TIMEOUT, NULL) == PRECEDO_TIMEOUT;
}

static bool timed_wait_idle(precedo_future *future) {
    (void)future;
    return precedo_executor_wait_idle(executor, TIMEOUT) == PRECEDO_TIMEOUT;
}

static bool timed_sleep(precedo_future *future) {
    (void)future;
    return precedo_sleep(TIMEOUT) == PRECEDO_OK;
}

/* Early is always wrong. Late can be the machine's fault, but not every time. */
static bool is_punctual(bool (*wait)(precedo_future *), precedo_future *future) {
    const precedo_duration start = time_now();
    errno = EDOM;
    REQUIRE(wait(future) && errno == EDOM);
    const precedo_duration took = time_since(start);
    REQUIRE(took >= TIMEOUT);
    return took < TIMEOUT * 3 / 2;
}

static void wait_in_the_rain(void *unused) {
    (void)unused;
    START(.workers = 1);
    precedo_future *const future = submit(executor, 0, job_at_gate, &gate);
    rain_signals();
    AWAIT(is_punctual(timed_get, future));
    AWAIT(is_punctual(timed_wait_idle, future));
    AWAIT(is_punctual(timed_sleep, future));
    REQUIRE(signals_caught >= 3);

    end_scene();
    REQUIRE_OK(final_status(future));
    START(.workers = 1);
    REQUIRE_OK(finish(SUBMIT(executor, .run = job_echo, .delay = A_MOMENT)));
    end_scene();
}

/* In a child, so that no signal lands in Criterion. */
Test(wait, is_neither_early_nor_late_whatever_signals_arrive) {
    cr_assert(passes_in_child(wait_in_the_rain, NULL));
}

Test(wait, idle_includes_delayed_jobs) {
    START(.workers = 2);
    cr_assert_eq(precedo_executor_wait_idle(executor, 0), PRECEDO_OK);
    precedo_future_release(SUBMIT(executor, .run = job_mark, .arg = MARK("late"), .delay = A_MOMENT));
    cr_assert_eq(call_wait_idle(executor), PRECEDO_OK);
    cr_assert_str_eq(trail_take(), "late");
    end_scene();
}
