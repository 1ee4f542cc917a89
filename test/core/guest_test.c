/* The library as a guest in somebody else's process. */
#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "scene.h"

TestSuite(guest, .timeout = 60);

static struct counter checks;

static void check_signal_mask(void *arg) {
    static const int asynchronous[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGALRM, SIGUSR1, SIGPIPE, SIGWINCH};
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigset_t mask;
    REQUIRE(pthread_sigmask(SIG_BLOCK, NULL, &mask) == 0 && sigismember(&mask, SIGRTMIN + 1));
    for (size_t i = 0; i < COUNT_OF(asynchronous); i++) REQUIRE(sigismember(&mask, asynchronous[i]));
    for (size_t i = 0; i < COUNT_OF(faults); i++) REQUIRE(!sigismember(&mask, faults[i]));
    counter_add(arg);
}

/* Calls `check` on an ordinary worker, an urgent one and the timer thread. */
static void check_each_kind_of_thread(void (*check)(void *)) {
    REQUIRE_OK(finish(SUBMIT(executor, job_echo, &checks, .drop_arg = check)));
    hold_all(executor);
    REQUIRE_OK(finish(SUBMIT(executor, job_echo, &checks, PRECEDO_INTERACTIVE, .drop_arg = check)));
    finish(SUBMIT(executor, job_forbidden, &checks, .drop_arg = check, .start_within = 1));
    cr_assert_eq(counter_read(&checks), 3);
}

Test(guest, its_threads_block_signals_and_the_host_keeps_its_mask_and_handlers) {
    struct sigaction before[32] = {0};
    for (int number = 1; number < 32; number++) sigaction(number, NULL, &before[number]);
    START(.workers = 1, .urgent_workers = 1);
    check_each_kind_of_thread(check_signal_mask);

    sigset_t mask;
    cr_assert(pthread_sigmask(SIG_BLOCK, NULL, &mask) == 0 && !sigismember(&mask, SIGINT));
    for (int number = 1; number < 32; number++) {
        struct sigaction after = {0};
        sigaction(number, NULL, &after);
        cr_assert_eq(after.sa_handler, before[number].sa_handler);
    }
    end_scene();
}

static void check_rounding(void *arg) {
    volatile double tiny = 1e-30;
    REQUIRE(fegetround() == FE_UPWARD && 1 + tiny > 1);
    counter_add(arg);
}

Test(guest, its_threads_start_with_their_creators_floating_point_settings) {
    fesetround(FE_UPWARD);
    START(.workers = 1, .urgent_workers = 1);
    check_each_kind_of_thread(check_rounding);
    end_scene();
}

Test(guest, workers_keep_them_whoever_submits) {
    fesetround(FE_UPWARD);
    START(.workers = 1);
    fesetround(FE_TONEAREST);
    cr_assert_eq(finish(SUBMIT(executor, job_echo, &checks, .drop_arg = check_rounding)), PRECEDO_OK);
    end_scene();
}

static void fail_in_two_ways_printing_to(void *file) {
    REQUIRE(dup2(fileno(file), STDOUT_FILENO) >= 0 && dup2(fileno(file), STDERR_FILENO) >= 0);
    START(.workers = 1);
    post(executor, 0, job_fail, NULL);
    REQUIRE_STATUS(precedo_submit(executor, 0, NULL, NULL, NULL), PRECEDO_INVALID);
    end_scene();
    fflush(NULL);
}

Test(guest, it_prints_nothing) {
    FILE *const file = tmpfile();
    cr_assert(file && passes_in_child(fail_in_two_ways_printing_to, file));
    cr_assert_eq(lseek(fileno(file), 0, SEEK_END), 0);
    fclose(file);
}

enum {
    CROWD = 64
};

static int threads[CROWD + 3];
static unsigned thread_total;

static void await_all_asleep(void) {
    thread_total = threads_named("idle-", threads, COUNT_OF(threads));
    for (unsigned i = 0; i < thread_total; i++) AWAIT(thread_is_asleep(threads[i]));
}

static long total_sleeps(void) {
    long total = 0;
    for (unsigned i = 0; i < thread_total; i++) total += thread_sleeps(threads[i]);
    return total;
}

/* A thread that polls either never sleeps or keeps going to sleep anew. */
static bool none_stirs_for(precedo_duration duration) {
    await_all_asleep();
    const long before = total_sleeps();
    let_pass(duration);
    await_all_asleep();
    return total_sleeps() == before;
}

Test(guest, an_idle_executor_never_wakes) {
    START(.workers = 4, .urgent_workers = 1, .name = "idle");
    for (int i = 0; i < 100; i++) post(executor, i % 3 - 1, job_echo, NULL);
    precedo_future *const distant = SUBMIT(executor, .run = job_forbidden, .delay = HOUR);
    AWAIT(threads_named("idle-timer", NULL, 0) > 0);
    AWAIT(none_stirs_for(PRECEDO_MS(150)));
    precedo_executor_pause(executor);
    post_mark(0, "");
    AWAIT(none_stirs_for(PRECEDO_MS(50)));
    cr_assert(precedo_future_cancel(distant, false));
    precedo_future_release(distant);
    end_scene();
}

Test(guest, one_job_wakes_one_worker_of_64) {
    enum {
        JOBS = 20
    };
    START(.workers = CROWD, .name = "idle", .stack_size = 1);
    AWAIT(none_stirs_for(A_MOMENT));
    long before[CROWD];
    for (size_t i = 0; i < CROWD; i++) before[i] = thread_sleeps(threads[i]);
    for (int job = 0; job < JOBS; job++) {
        REQUIRE_OK(run_job(job_echo, NULL));
        await_all_asleep();
    }
    unsigned woken = 0;
    for (size_t i = 0; i < CROWD; i++) woken += thread_sleeps(threads[i]) != before[i];
    cr_assert(woken >= 1 && woken <= 2, "%u workers woke", woken);
    end_scene();
}
