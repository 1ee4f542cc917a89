/* Which clock the library reads, and when. The linker's --wrap puts these functions in between. */
#include <time.h>

#include "os/futex.h"
#include "scene.h"

instant real_clock_now(void) __asm__("__real_clock_now");
instant counted_clock_now(void) __asm__("__wrap_clock_now");
int real_clock_gettime(clockid_t clock, struct timespec *now) __asm__("__real_clock_gettime");
int jumping_clock_gettime(clockid_t clock, struct timespec *now) __asm__("__wrap_clock_gettime");
bool real_futex_wait(const shared_u32 *word, uint32_t expected,
                     instant deadline) __asm__("__real_futex_wait");
bool skipping_futex_wait(const shared_u32 *word, uint32_t expected,
                         instant deadline) __asm__("__wrap_futex_wait");

static _Atomic(precedo_duration) skipped; /* How far the library's clock is ahead. */
static atomic_uint reads;
static atomic_long jump;
static atomic_long jumped;

instant counted_clock_now(void) {
    reads++;
    return real_clock_now() + atomic_load(&skipped);
}

/* Wakes often enough to notice a skip. */
bool skipping_futex_wait(const shared_u32 *word, uint32_t expected, instant deadline) {
    if (!skipped || deadline == NEVER) return real_futex_wait(word, expected, deadline);
    if (counted_clock_now() >= deadline) return false;
    real_futex_wait(word, expected, real_clock_now() + PRECEDO_US(200));
    return true;
}

/* The wall clock jumps at every look. */
int jumping_clock_gettime(clockid_t clock, struct timespec *now) {
    const int failed = real_clock_gettime(clock, now);
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)
        now->tv_sec += atomic_fetch_add(&jumped, atomic_load(&jump));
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

static int report_time(void *arg, void **result) {
    (void)result;
    *(instant *)arg = counted_clock_now();
    return 0;
}

Test(clock, distant_timers_fire_in_turn_and_never_early) {
    static const precedo_duration delays[] = {PRECEDO_SECONDS(100), HOUR, HOUR + PRECEDO_SECONDS(100),
                                              9000 * HOUR};
    precedo_future *futures[COUNT_OF(delays)];
    instant ran_at[COUNT_OF(delays)];
    skipped = 1;
    START(.workers = 1);
    const instant start = counted_clock_now();
    for (size_t i = COUNT_OF(delays); i-- > 0;)
        futures[i] = SUBMIT(executor, report_time, &ran_at[i], .delay = delays[i]);
    const precedo_duration submitting_took = counted_clock_now() - start;

    for (size_t i = 0; i < COUNT_OF(delays); i++) {
        for (precedo_duration left; (left = start + delays[i] - counted_clock_now()) > PRECEDO_MS(100);) {
            skipped += left / 2;
            let_pass(PRECEDO_US(400));
        }
        skipped += PRECEDO_MS(100) + submitting_took;
        AWAIT(precedo_future_is_done(futures[i]));
        cr_assert_geq(ran_at[i], start + delays[i]);
        cr_assert_eq(final_status(futures[i]), PRECEDO_OK);
    }
    end_scene();
}
