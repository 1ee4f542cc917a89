#include <criterion/criterion.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>

#include "compose/kit.h"

TestSuite(completions, .timeout = 60);

static bool is_readable(const precedo_completions *queue) {
    return poll(&(struct pollfd){.fd = precedo_completions_fd(queue), .events = POLLIN}, 1, 0) == 1;
}

/* How many times the descriptor was written to. Users may not do this. */
static uint64_t take_rings(const precedo_completions *queue) {
    eventfd_t rings = 0;
    eventfd_read(precedo_completions_fd(queue), &rings);
    return rings;
}

/* Adds the contexts of up to `most` completions to the trail. */
static const char *collect(precedo_completions *queue, size_t most) {
    precedo_completion taken[16];
    const size_t count = precedo_completions_take(queue, taken, most);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(precedo_future_is_done(taken[i].future));
        trail_add(taken[i].context);
        precedo_future_release(taken[i].future);
    }
    return trail_take();
}

Test(completions, come_in_the_order_of_ending_and_stay_readable_until_taken) {
    precedo_completions *queue = completions_make();
    precedo_executor *executor = paused_executor(1, 0);
    POST(executor, .run = job_echo, .priority = 2, .completions = queue, .context = MARK("d"));
    POST(executor, .run = job_fail, .arg = (void *)1, .priority = 1, .completions = queue,
         .context = MARK("c"));
    struct pledge pledge = PLEDGE(0);
    REQUIRE_OK(precedo_completions_add(queue, pledge.future, MARK("a")));
    cr_assert_not(is_readable(queue));

    precedo_promise_release(pledge.promise);
    REQUIRE_OK(precedo_completions_add(queue, pledge.future, MARK("b")));
    precedo_future_release(pledge.future);
    end_executor(executor);
    cr_assert_str_eq(collect(queue, 3), "abc");
    cr_assert(is_readable(queue));
    cr_assert_str_eq(collect(queue, 3), "d");
    cr_assert_not(is_readable(queue));
    precedo_completions_destroy(queue);
}

Test(completions, a_batch_rings_once) {
    precedo_completions *queue = completions_make();
    precedo_executor *executor = EXECUTOR(.workers = 1);
    for (int batch = 0; batch < 3; batch++) {
        for (int i = 0; i < 15; i++)
            POST(executor, .run = job_echo, .completions = queue, .context = MARK(""));
        REQUIRE_OK(precedo_executor_wait_idle(executor, PATIENCE));
        cr_assert_eq(take_rings(queue), 1);
        collect(queue, 16);
    }
    end_executor(executor);
    precedo_completions_destroy(queue);
}

Test(completions, urgent_work_does_not_count_on_a_niced_worker_to_ring) {
    precedo_completions *queue = completions_make();
    precedo_executor *executor = EXECUTOR(.workers = 1, .urgent_workers = 1, .worker_nice = 1);
    const int priorities[] = {PRECEDO_BATCH, PRECEDO_BATCH, PRECEDO_INTERACTIVE, PRECEDO_INTERACTIVE};
    for (size_t i = 0; i < COUNT_OF(priorities); i++) {
        POST(executor, .run = job_echo, .priority = priorities[i], .completions = queue);
        REQUIRE_OK(precedo_executor_wait_idle(executor, PATIENCE));
        if (i < 3) cr_assert_eq(take_rings(queue), i % 2 == 0);
    }
    end_executor(executor);
    precedo_completions_destroy(queue);
}

Test(completions, cancelling_behind_held_workers_fires_waiter_callback_and_descriptor_at_once) {
    precedo_completions *queue = completions_make();
    precedo_executor *executor = EXECUTOR(.workers = 2);
    struct gate gate = {0};
    hold_workers(executor, &gate, 2);
    struct counter calls = {0};
    precedo_future *future = SUBMIT(executor, .run = job_forbidden, .on_done = count_done,
                                    .completions = queue, .context = &calls);
    struct caller waiter;
    caller_start_blocked(&waiter, call_get, future);

    cr_assert(precedo_future_cancel(future, false));
    cr_assert_eq(counter_read(&calls), 1);
    cr_assert(is_readable(queue));
    cr_assert_eq(caller_join(&waiter), PRECEDO_CANCELLED);
    precedo_future_release(future);
    gate_open(&gate);
    end_executor(executor);
    precedo_completions_destroy(queue);
}

Test(completions, destroying_closes_the_descriptor_and_releases_every_future) {
    precedo_completions *queue = completions_make();
    const int fd = precedo_completions_fd(queue);
    cr_assert(fcntl(fd, F_GETFD) & FD_CLOEXEC);
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct counter drops = {0};
    const precedo_job job = {
        .run = job_echo, .arg = &drops, .drop_result = count_call, .completions = queue, .context = MARK("")};
    for (int round = 0; round < 3; round++) {
        if (round == 2) precedo_executor_pause(executor);
        for (int i = 0; i < 5; i++) REQUIRE_OK(precedo_submit_job(executor, &job, NULL));
        if (round < 2) REQUIRE_OK(precedo_executor_wait_idle(executor, PATIENCE));
        if (round == 0) collect(queue, 1);
    }
    precedo_completions_destroy(queue);
    cr_assert_eq(fcntl(fd, F_GETFD), -1);
    cr_assert_eq(counter_read(&drops), 10);
    end_executor(executor);
    cr_assert_eq(counter_read(&drops), 15);
}

static precedo_status call_wait(void *queue) {
    return precedo_completions_wait(queue, PRECEDO_FOREVER);
}

Test(completions, can_be_waited_for_without_a_loop) {
    precedo_completions *queue = completions_make();
    const precedo_duration start = time_now();
    cr_assert_eq(precedo_completions_wait(queue, PRECEDO_MS(10)), PRECEDO_TIMEOUT);
    cr_assert_geq(time_since(start), PRECEDO_MS(10));

    struct caller waiter;
    caller_start_blocked(&waiter, call_wait, queue);
    struct pledge pledge = PLEDGE(0);
    REQUIRE_OK(precedo_completions_add(queue, pledge.future, MARK("a")));
    pledge_release(pledge);
    cr_assert_eq(caller_join(&waiter), PRECEDO_OK);
    cr_assert(is_readable(queue));
    cr_assert_str_eq(collect(queue, 2), "a");
    precedo_completions_destroy(queue);
}

static void create_without_descriptors(void *unused) {
    (void)unused;
    REQUIRE(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}) == 0);
    precedo_completions *queue = NULL;
    REQUIRE_STATUS(precedo_completions_create(&queue), PRECEDO_NO_RESOURCES);
    REQUIRE(!queue);
}

static void use_inherited(void *queue) {
    REQUIRE(precedo_completions_fd(queue) == -1);
    REQUIRE_STATUS(precedo_completions_wait(queue, PRECEDO_FOREVER), PRECEDO_FORKED);
    precedo_completions_destroy(queue);
}

Test(completions, bad_arguments_forks_and_no_descriptor) {
    precedo_completions *queue = completions_make();
    cr_assert_eq(precedo_completions_create(NULL), PRECEDO_INVALID);
    cr_assert_eq(precedo_completions_add(queue, NULL, NULL), PRECEDO_INVALID);
    cr_assert_eq(precedo_completions_take(queue, NULL, 1), 0);
    cr_assert_eq(precedo_completions_fd(NULL), -1);
    cr_assert(passes_in_child(use_inherited, queue));
    cr_assert(passes_in_child(create_without_descriptors, NULL));
    precedo_completions_destroy(queue);
    precedo_completions_destroy(NULL);
}
