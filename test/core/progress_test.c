/* How far a job has come. */
#include <math.h>

#include "scene.h"

TestSuite(progress, .timeout = 60);

static precedo_future *own;

static int publish_and_read_back(void *arg, void **result) {
    static const double given_and_shown[][2] = {{0.25, 0.25},
                                                {0.1234564, 0.123456},
                                                {0.1234566, 0.123457},
                                                {1, 1},
                                                {0, 0},
                                                {7, 1},
                                                {-1, 0},
                                                {INFINITY, 1},
                                                {NAN, 0},
                                                {0.5, 0.5}};
    for (size_t i = 0; i < COUNT_OF(given_and_shown); i++) {
        precedo_set_progress(given_and_shown[i][0]);
        REQUIRE(fabs(precedo_future_progress(own) - given_and_shown[i][1]) < 1e-9);
    }
    return job_echo(arg, result) || arg;
}

Test(progress, is_rounded_clamped_and_kept_by_a_failure) {
    START(.workers = 1);
    REQUIRE_OK(precedo_submit(executor, 0, publish_and_read_back, &gate, &own));
    end_scene();
    cr_assert_eq(precedo_future_progress(own), 0.5);
    cr_assert_eq(final_status(own), PRECEDO_FAILED);
}

static int publish_around_gate(void *arg, void **result) {
    gate_pass(arg);
    for (int step = 0; step < 100000; step++) precedo_set_progress(step / 200000.0);
    return job_echo(arg, result);
}

Test(progress, runs_from_zero_to_one_and_does_not_disturb_a_waiter) {
    START(.workers = 1);
    precedo_future *const future = submit(executor, 0, publish_around_gate, &gate);
    cr_assert_eq(precedo_future_progress(future), 0);
    struct caller waiter;
    caller_start_blocked(&waiter, call_get, future);
    gate_open(&gate);
    for (double seen = 0; seen < 1;) {
        const double now = precedo_future_progress(future);
        REQUIRE(now >= seen);
        seen = now;
    }
    cr_assert_eq(caller_join(&waiter), PRECEDO_OK);
    precedo_future_release(future);
    end_scene();
}
