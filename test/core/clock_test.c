/* Which clock the library reads, and when. The linker's --wrap puts these functions in between. */
#include <time.h>

#include "os/clock.h"
#include "scene.h"

instant real_clock_now(void) __asm__("__real_clock_now");
instant counted_clock_now(void) __asm__("__wrap_clock_now");
int real_clock_gettime(clockid_t clock, struct timespec *now) __asm__("__real_clock_gettime");
int jumping_clock_gettime(clockid_t clock, struct timespec *now) __asm__("__wrap_clock_gettime");

static atomic_uint reads;
static atomic_long jump;
static atomic_long jumped;

instant counted_clock_now(void) {
    reads++;
    return real_clock_now();
}

/* The wall clock jumps at every look. */
int jumping_clock_gettime(clockid_t clock, struct timespec *now) {
    const int failed = real_clock_gettime(clock, now);
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE) now->tv_sec += jumped += jump;
    return failed;
}

TestSuite(clock, .timeout = 60);

Test(clock, a_wall_clock_that_jumps_an_hour_changes_no_wait) {
    START_HELD(.workers = 1);
    for (long seconds = -3600; seconds <= 3600; seconds += 7200) {
        jump = seconds;
        jumped = 0;
        const precedo_duration start = time_now();
        precedo_future *const future = SUBMIT(executor, .run = job_forbidden, .start_within = 2 * A_MOMENT);
        const precedo_status status = precedo_future_get_for(future, A_MOMENT, NULL);
        cr_assert_geq(time_since(start), status == PRECEDO_TIMEOUT ? A_MOMENT : 2 * A_MOMENT);
        cr_assert_eq(finish(future), PRECEDO_EXPIRED);
        cr_assert_geq(time_since(start), 2 * A_MOMENT);
    }
    cr_assert_gt(reads, 0);
    end_scene();
}

Test(clock, jobs_that_name_no_time_cost_no_read_and_no_thread) {
    const unsigned threads = thread_count();
    START(.workers = 2, .urgent_workers = 1);
    for (int i = 0; i < 100; i++) {
        precedo_future *const future = submit(executor, i % 3 - 1, i % 2 ? job_echo : job_fail, NULL);
        precedo_future_get_for(future, 0, NULL);
        precedo_future_set_priority(future, 5);
        if (i % 5 == 0) precedo_future_cancel(future, true);
        finish(submit(executor, 0, job_get, future));
        finish(future);
    }
    finish(SUBMIT(executor, job_fail, .retries = 2, .label = "retried at once"));
    finish(SUBMIT(executor, job_echo, .start_within = PRECEDO_FOREVER, .run_limit = PRECEDO_FOREVER));
    REQUIRE_OK(call_wait_idle(executor));
    cr_assert_eq(thread_count(), threads + 3);
    end_scene();
    cr_assert_eq(reads, 0);
}
