/* How many jobs are ahead of this one. */
#include <limits.h>

#include "scene.h"

TestSuite(position, .timeout = 60);

static size_t position_of(const precedo_future *future) {
    size_t ahead = SIZE_MAX;
    REQUIRE_OK(precedo_future_position(future, &ahead));
    return ahead;
}

Test(position, follows_submits_cancels_and_new_priorities) {
    START_HELD(.workers = 1);
    precedo_future *const first = submit(executor, 5, job_echo, NULL);
    precedo_future *const mine = submit(executor, 5, job_echo, NULL);
    post_mark(5, "");
    cr_assert_eq(position_of(first), 0);
    cr_assert_eq(position_of(mine), 1);
    post_mark(4, "");
    cr_assert_eq(position_of(mine), 2);
    cr_assert(precedo_future_cancel(first, false));
    cr_assert_eq(position_of(mine), 1);
    REQUIRE_OK(precedo_future_set_priority(mine, 6));
    cr_assert_eq(position_of(mine), 2);
    end_scene();
    precedo_future_release(first);
    precedo_future_release(mine);
}

Test(position, is_exact_throughout_a_long_queue) {
    static precedo_future *futures[3000];
    START_HELD(.workers = 1);
    for (size_t i = 0; i < 3000; i++) futures[i] = submit(executor, (int)(i % 3), job_echo, NULL);
    for (size_t i = 0; i < 3000; i++) REQUIRE(position_of(futures[i]) == i % 3 * 1000 + i / 3);
    end_scene();
    for (size_t i = 0; i < 3000; i++) precedo_future_release(futures[i]);
}

Test(position, a_delayed_job_is_ahead_of_nobody_and_behind_its_equals) {
    START_HELD(.workers = 1);
    precedo_future *const delayed = SUBMIT(executor, .run = job_forbidden, .priority = 5, .delay = HOUR);
    post_mark(4, "");
    post_mark(5, "");
    precedo_future *const last = submit(executor, INT_MAX, job_echo, NULL);
    cr_assert_eq(position_of(delayed), 2);
    cr_assert_eq(position_of(last), 2);
    REQUIRE_OK(precedo_future_set_priority(delayed, INT_MAX));
    cr_assert_eq(position_of(delayed), 3);
    cr_assert(precedo_future_cancel(delayed, false));
    end_scene();
    precedo_future_release(delayed);
    precedo_future_release(last);
}

Test(position, counts_the_jobs_that_wait_for_urgent_workers) {
    START(.workers = 1, .urgent_workers = 1);
    precedo_executor_pause(executor);
    precedo_future *const batch = submit(executor, PRECEDO_BATCH, job_echo, NULL);
    post_mark(PRECEDO_INTERACTIVE, "");
    precedo_future *const urgent = submit(executor, PRECEDO_INTERACTIVE, job_echo, NULL);
    cr_assert_eq(position_of(batch), 2);
    cr_assert_eq(position_of(urgent), 1);
    end_scene();
    precedo_future_release(batch);
    precedo_future_release(urgent);
}

Test(position, is_too_late_for_a_job_that_has_started) {
    START(.workers = 1);
    precedo_future *const future = start_until_stopped(0);
    size_t ahead = 9;
    cr_assert_eq(precedo_future_position(future, &ahead), PRECEDO_TOO_LATE);
    cr_assert_eq(ahead, 0);
    cr_assert_eq(precedo_future_position(future, NULL), PRECEDO_INVALID);
    cr_assert_eq(precedo_future_cancel_and_wait(future, NULL), PRECEDO_CANCELLED);
    cr_assert_eq(precedo_future_position(future, &ahead), PRECEDO_TOO_LATE);
    precedo_future_release(future);
    end_scene();
}
