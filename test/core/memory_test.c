/* Memory stays flat under steady use, and goes back after a burst. */
#include <sys/prctl.h>

#include "scene.h"

TestSuite(memory, .timeout = 100);

enum {
    MILLION = 1000000
};

static precedo_future *futures[MILLION];

/* The first call brings pools and stacks to their working size. A leak of 8 bytes a round would show. */
static void check_flat(void (*work)(unsigned rounds), unsigned rounds) {
    work(rounds / 10);
    const size_t before = resident_bytes();
    work(rounds);
    const size_t after = resident_bytes();
    cr_assert_lt(after, before + 6 * MIB, "grew from %zu to %zu", before, after);
}

static void submit_with_long_limits_and_cancel(unsigned rounds) {
    while (rounds-- > 0) {
        precedo_future *const future =
            SUBMIT(executor, job_forbidden, .start_within = HOUR, .run_limit = HOUR,
                   .delay = rounds % 2 ? HOUR : 0, .priority = (int)rounds);
        REQUIRE(precedo_future_cancel(future, false));
        precedo_future_release(future);
    }
}

Test(memory, cancelled_jobs_with_hour_long_limits_are_really_gone) {
    START(.workers = 1);
    precedo_executor_pause(executor);
    check_flat(submit_with_long_limits_and_cancel, MILLION);
    end_scene();
}

static void time_out_on_one_future(unsigned rounds) {
    while (rounds-- > 0) REQUIRE_STATUS(precedo_future_get_for(futures[0], 1, NULL), PRECEDO_TIMEOUT);
}

Test(memory, gets_that_time_out_leave_nothing) {
    START_HELD(.workers = 1);
    futures[0] = submit(executor, 0, job_echo, NULL);
    prctl(PR_SET_TIMERSLACK, 1); /* Or each would sleep for 50 us. */
    check_flat(time_out_on_one_future, MILLION);
    end_scene();
    precedo_future_release(futures[0]);
}

static precedo_status submit_some(void *count) {
    for (uintptr_t i = 0; i < (uintptr_t)count; i++)
        futures[i] = submit(executor, (int)i % 7, job_echo, NULL);
    return PRECEDO_OK;
}

static void submit_on_new_threads_and_release_here(unsigned rounds) {
    for (unsigned done = 0; done < rounds; done += 1000) {
        struct caller caller;
        caller_start(&caller, submit_some, (void *)1000);
        caller_join(&caller);
        for (size_t i = 0; i < 1000; i++) REQUIRE_OK(finish(futures[i]));
    }
}

Test(memory, threads_may_come_and_go_and_others_release_their_futures) {
    START(.workers = 2);
    check_flat(submit_on_new_threads_and_release_here, MILLION / 2);
    end_scene();
}

static void create_and_destroy(unsigned rounds) {
    while (rounds-- > 0) {
        START(.workers = 1);
        for (int i = 0; i < 10; i++) post(executor, i, job_fail, NULL);
        end_scene();
    }
}

Test(memory, executors_may_come_and_go) {
    check_flat(create_and_destroy, 1000);
}

static void check_burst(unsigned priorities, size_t bytes_each) {
    for (size_t i = 0; i < MILLION; i++) futures[i] = NULL;
    START_HELD(.workers = 1);
    const size_t before = resident_bytes();
    for (unsigned i = 0; i < MILLION; i++)
        futures[i] = submit(executor, (int)(i % priorities), job_echo, NULL);
    precedo_future_priority(futures[MILLION - 1]); /* Sorts them in, if that was left for later. */
    cr_assert_leq(resident_bytes() - before, bytes_each * MILLION);

    gate_open(&gate);
    REQUIRE_OK(call_wait_idle(executor));
    for (size_t i = 0; i < MILLION; i++) precedo_future_release(futures[i]);
    cr_assert_lt(resident_bytes(), before + 10 * MIB);
    end_scene();
}

Test(memory, a_burst_takes_80_bytes_a_job_and_gives_them_back) {
    check_burst(100, 80);
}

Test(memory, or_112_if_all_its_priorities_differ) {
    check_burst(MILLION, 112);
}
