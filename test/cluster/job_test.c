/* A job from its submit to its result. */
#include <criterion/criterion.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "cluster/fixture.h"

TestSuite(job, .init = fixture_set_up, .fini = fixture_tear_down);

Test(job, a_future_is_like_a_local_one) {
    precedo_future *const future = SEND("echo", "hello", .priority = 3, .tag = UINT64_MAX);
    cr_expect_eq(precedo_future_get_for(future, PRECEDO_MS(10), NULL), PRECEDO_TIMEOUT);
    cr_expect_eq(precedo_future_priority(future), 3);
    cr_expect_eq(precedo_future_tag(future), UINT64_MAX);
    cr_expect_str_eq(precedo_future_label(future), "echo");
    cr_expect_eq(precedo_future_attempts(future), 0);

    NODE(cluster, 0);
    cr_assert_eq(precedo_future_get(future, NULL), PRECEDO_OK);
    cr_expect_eq(precedo_future_attempts(future), 1);
    cr_expect(ends_with(future, PRECEDO_OK, "hello"));
    cr_expect_null(precedo_cluster_id(NULL));
}

Test(job, a_failure_brings_its_code_its_message_and_its_output) {
    NODE(cluster, 0);
    precedo_future *future = SEND("fail", "no weather", 0);
    cr_assert_eq(status_of(future), PRECEDO_FAILED);
    cr_expect_eq(precedo_future_error(future), 7);
    cr_expect_str_eq(precedo_future_message(future), "no weather");
    cr_expect(ends_with(future, PRECEDO_FAILED, "partial"));

    future = SEND("nonesuch", "", 0);
    cr_assert_eq(status_of(future), PRECEDO_FAILED);
    cr_expect_eq(precedo_future_error(future), PRECEDO_UNKNOWN_HANDLER);
    cr_expect(strstr(precedo_future_message(future), "nonesuch"));
    precedo_future_release(future);
}

Test(job, names_stay_data) {
    const char *const odd = "') redis.call('FLUSHALL') --\r\n*1 %s \"\\ \xff";
    cluster = CONNECT(.queue = odd);
    precedo_node *const node =
        NODE(cluster, .handlers = (const precedo_handler[]){{odd, test_handlers[0].run, NULL}, {0}});
    cr_expect(ends_with(SEND(odd, odd, .id = odd, .label = odd), PRECEDO_OK, odd));
    precedo_future *const found = find(CONNECT(.queue = odd), odd);
    cr_expect_str_eq(precedo_future_label(found), odd);
    cr_expect_str_eq(precedo_cluster_id(found), odd);
    precedo_future_release(found);
    end_node(node, PRECEDO_DRAIN);
}

Test(job, payloads_of_any_bytes_up_to_the_limit_come_back_whole) {
    NODE(cluster, 0);
    char *const input = malloc(PRECEDO_CLUSTER_MAX_PAYLOAD);
    cr_assert(input);
    struct random random = {1};
    for (size_t i = 0; i < PRECEDO_CLUSTER_MAX_PAYLOAD; i += 8)
        memcpy(input + i, &(uint64_t){random_next(&random)}, 8);
    const size_t sizes[] = {0, 1, 4000, 4096, 70000, PRECEDO_CLUSTER_MAX_PAYLOAD};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        precedo_future *const future =
            send_to(cluster, (precedo_cluster_job){.handler = "echo", .input = input, .size = sizes[i]});
        const precedo_bytes *const output = output_of(future);
        cr_assert(output && output->size == sizes[i] && memcmp(output->data, input, sizes[i]) == 0, "%zu",
                  sizes[i]);
        precedo_future_release(future);
    }
    free(input);

    precedo_future *const future = SEND("fill", "33554433", 0);
    cr_expect_eq(status_of(future), PRECEDO_FAILED);
    cr_expect_eq(precedo_future_error(future), PRECEDO_TOO_LARGE);
    precedo_future_release(future);
}

/* Each job marks one letter, and the expected trail is a stable sort of them. */
Test(job, jobs_start_by_priority_and_in_order_among_equals) {
    enum {
        COUNT = 200
    };
    static const int priorities[] = {INT_MIN, -1, 0, 1, INT_MAX};
    static char marks[COUNT][2];
    precedo_cluster_job jobs[COUNT];
    struct random random = {2};
    for (size_t i = 0; i < COUNT; i++) {
        marks[i][0] = (char)('!' + i % 90);
        jobs[i] = JOB("mark", marks[i], .priority = priorities[random_below(&random, COUNT_OF(priorities))]);
    }
    char expected[COUNT + 1] = {0};
    for (size_t p = 0, length = 0; p < COUNT_OF(priorities); p++)
        for (size_t i = 0; i < COUNT; i++)
            if (jobs[i].priority == priorities[p]) expected[length++] = marks[i][0];

    cr_assert_eq(precedo_cluster_submit_many(cluster, jobs, COUNT / 2, NULL, NULL, NULL), PRECEDO_OK);
    precedo_cluster *const other = CONNECT(0);
    for (size_t i = COUNT / 2; i < COUNT; i++) cr_assert_eq(try_send(other, jobs[i]), PRECEDO_OK);
    NODE(cluster, WORKERS(1));
    AWAIT(unfinished_jobs() == 0);
    cr_expect_str_eq(trail_take(), expected);
}

Test(job, a_large_batch_reaches_callbacks_and_a_completion_queue) {
    enum {
        COUNT = 1234
    };
    static precedo_cluster_job jobs[COUNT];
    static precedo_future *futures[COUNT];
    static char inputs[COUNT][8];
    for (size_t i = 0; i < COUNT; i++) {
        snprintf(inputs[i], sizeof inputs[i], "%zu", i);
        jobs[i] = JOB("echo", inputs[i], 0);
    }
    size_t accepted = 0;
    cr_assert_eq(precedo_cluster_submit_many(cluster, jobs, COUNT, futures, &accepted, NULL), PRECEDO_OK);
    cr_expect_eq(accepted, COUNT);
    precedo_completions *queue = NULL;
    REQUIRE_OK(precedo_completions_create(&queue));
    for (size_t i = 0; i < COUNT; i++) {
        REQUIRE_OK(precedo_completions_add(queue, futures[i], inputs[i]));
        precedo_future_release(futures[i]);
    }

    NODE(cluster, WORKERS(600, .stack_size = 1));
    for (size_t left = COUNT; left > 0;) {
        REQUIRE_OK(precedo_completions_wait(queue, PATIENCE));
        for (precedo_completion done; precedo_completions_take(queue, &done, 1) == 1; left--)
            REQUIRE(ends_with(done.future, PRECEDO_OK, done.context));
    }
    precedo_completions_destroy(queue);
    cr_expect_eq(
        redis_do(&server, WORDS("EXISTS", KEY(":jobs"), KEY(":work"), KEY(":ready"), KEY(":timers"))), 0);
}

static precedo_future *follow_up;
static struct counter called;

static void submit_and_wait(void *context, precedo_future *future) {
    (void)context;
    (void)future;
    follow_up = SEND("echo", "next", 0);
    REQUIRE_STATUS(precedo_future_get(follow_up, NULL), PRECEDO_DEADLOCK);
    REQUIRE_STATUS(precedo_cluster_disconnect(cluster), PRECEDO_DEADLOCK);
    counter_add(&called);
}

Test(job, a_callback_may_submit_but_not_wait) {
    precedo_future *const first = SEND("echo", "", 0);
    REQUIRE_OK(precedo_future_on_done(first, submit_and_wait, NULL));
    precedo_future_release(first);
    NODE(cluster, 0);
    counter_await(&called, 1);
    cr_expect(ends_with(follow_up, PRECEDO_OK, "next"));
}

Test(job, retries_count_their_attempts_and_wait_longer_each_time) {
    NODE(cluster, 0);
    const precedo_duration start = time_now();
    cr_expect(ends_with(SEND("succeed", "4", .retries = 3, .retry_delay = PRECEDO_MS(10)), PRECEDO_OK, "4"));
    cr_expect_geq(time_since(start), PRECEDO_MS(10 + 20 + 40));

    precedo_future *const future = SEND("succeed", "9", .retries = 2);
    cr_assert_eq(status_of(future), PRECEDO_FAILED);
    cr_expect_eq(precedo_future_attempts(future), 3);
    cr_expect_str_eq(precedo_future_message(future), "attempt 3");
    precedo_future_release(future);

    cr_expect(ends_with(SEND("succeed", "3", .retries = UINT_MAX, .retry_delay = PRECEDO_FOREVER,
                             .retry_max_delay = PRECEDO_MS(2), .retry_jitter = 0.5),
                        PRECEDO_OK, "3"));
}

Test(job, an_overrun_is_retried_only_on_request) {
    NODE(cluster, 0);
    cr_expect(
        ends_with(SEND("linger", "", .run_limit = PRECEDO_MS(5), .retries = 2), PRECEDO_OVERRAN, "stopped"));
    cr_expect_eq(counter_read(&stopped), 1);
    cr_expect(ends_with(SEND("linger", "", .run_limit = PRECEDO_MS(5), .retries = 2, .retry_overruns = true),
                        PRECEDO_OVERRAN, "stopped"));
    cr_expect_eq(counter_read(&stopped), 4);
}

/* With this lease, a node that was not woken for the timer would sleep past the test's patience. */
Test(job, a_delay_ends_on_time_on_an_idle_node) {
    NODE(cluster, .lease = PRECEDO_SECONDS(600));
    AWAIT(redis_info(&server, "\nblocked_clients:") == 1);
    precedo_future *const never = SEND("echo", "", .delay = PRECEDO_FOREVER);
    const precedo_duration start = time_now();
    cr_expect(ends_with(SEND("echo", "", .delay = PRECEDO_MS(50)), PRECEDO_OK, ""));
    cr_expect_geq(time_since(start), PRECEDO_MS(50));
    cr_expect(!precedo_future_is_done(never));
    precedo_future_release(never);
}

Test(job, a_job_expires_even_with_no_node) {
    const precedo_duration start = time_now();
    cr_expect(ends_with(SEND("echo", "", .delay = PRECEDO_MS(20), .start_within = PRECEDO_MS(20)),
                        PRECEDO_EXPIRED, NULL));
    cr_expect_geq(time_since(start), PRECEDO_MS(40));
    cr_expect_eq(unfinished_jobs(), 0);

    NODE(cluster, 0);
    cr_expect(ends_with(SEND("echo", "", .start_within = -1), PRECEDO_EXPIRED, NULL));
    cr_expect(ends_with(SEND("echo", "", .start_within = PATIENCE), PRECEDO_OK, ""));
}

Test(job, a_restarted_submitter_picks_its_futures_up) {
    precedo_future *const before = SEND("echo", "hello", .priority = 4, .label = "greeting", .tag = 9);
    disconnect(cluster);
    cr_expect(precedo_future_is_cancelled(before));

    cluster = CONNECT(0);
    precedo_future *const after = find(cluster, precedo_cluster_id(before));
    precedo_future *const elsewhere = find(CONNECT(0), precedo_cluster_id(before));
    cr_expect_eq(precedo_future_priority(after), 4);
    cr_expect_eq(precedo_future_tag(after), 9);
    cr_expect_str_eq(precedo_future_label(after), "greeting");
    NODE(cluster, 0);
    cr_expect(ends_with(after, PRECEDO_OK, "hello"));
    cr_expect(ends_with(elsewhere, PRECEDO_OK, "hello"));

    precedo_future *const late = find(CONNECT(0), precedo_cluster_id(before));
    cr_expect(precedo_future_is_done(late));
    cr_expect(ends_with(late, PRECEDO_OK, "hello"));
    precedo_future_release(before);
}

Test(job, an_id_runs_once) {
    const precedo_cluster_job twins[] = {JOB("mark", "a", .id = "one"), JOB("mark", "b", .id = "one")};
    precedo_future *futures[3];
    cr_assert_eq(precedo_cluster_submit_many(cluster, twins, 2, futures, NULL, NULL), PRECEDO_OK);
    futures[2] = send_to(CONNECT(0), JOB("mark", "c", .id = "one"));
    NODE(cluster, 0);
    for (size_t i = 0; i < COUNT_OF(futures); i++) cr_expect(ends_with(futures[i], PRECEDO_OK, ""));
    cr_expect(ends_with(SEND("mark", "d", .id = "one"), PRECEDO_OK, ""));
    cr_expect_str_eq(trail_take(), "a");
}

Test(job, a_result_expires) {
    cluster = CONNECT(.keep_results = PRECEDO_MS(20));
    NODE(cluster, 0);
    cr_assert(ends_with(SEND("echo", "", .id = "brief"), PRECEDO_OK, ""));
    AWAIT(redis_do(&server, WORDS("KEYS", KEY(":result:*"))) == 0);
    precedo_future *future = NULL;
    cr_expect_eq(precedo_cluster_find(cluster, "brief", &future, error), PRECEDO_NOT_FOUND);
    cr_expect_null(future);
}

static void pass_gate(void *gate, precedo_future *future) {
    (void)future;
    gate_pass(gate);
}

static void await_expiry(void) {
    AWAIT(unfinished_jobs() == 0 && redis_do(&server, WORDS("KEYS", KEY(":result:*"))) == 0);
}

/* Leaves the cluster's listener in a callback until gates[0] opens, so that news piles up behind it. */
static void hold_up_news(void) {
    cluster = CONNECT(.keep_results = PRECEDO_MS(200));
    precedo_future *const future = SEND("echo", "", 0);
    cr_assert_eq(precedo_future_on_done(future, pass_gate, &gates[0]), PRECEDO_OK);
    NODE(CONNECT(0), 0);
    gate_await_arrivals(&gates[0], 1);
    precedo_future_release(future);
}

Test(job, late_news_of_a_cancelled_job_does_not_end_the_next_with_its_id) {
    hold_up_news();
    precedo_future *const old = SEND("echo", "old", .id = "again", .delay = PRECEDO_FOREVER);
    cr_assert(precedo_future_cancel(old, false));
    await_expiry();
    precedo_future *const fresh = SEND("echo", "fresh", .id = "again");
    gate_open(&gates[0]);
    cr_expect(ends_with(fresh, PRECEDO_OK, "fresh"));
    precedo_future_release(old);
}

Test(job, a_pending_future_neither_steers_nor_stands_for_the_next_job_with_its_id) {
    hold_up_news();
    precedo_future *const old = SEND("echo", "old", .id = "again");
    await_expiry();
    precedo_future *const fresh = SEND("gate", "1", .id = "again");
    cr_expect(!precedo_future_cancel(old, true));
    gate_open(&gates[0]);
    cr_expect(ends_with(old, PRECEDO_OK, "old"));
    gate_open(&gates[1]);
    cr_expect(ends_with(fresh, PRECEDO_OK, "run 1"));
}

Test(job, a_repeated_submit_brings_the_result_with_it) {
    hold_up_news();
    precedo_cluster *const first = CONNECT(0);
    cr_assert(ends_with(send_to(first, JOB("echo", "first", .id = "once", .tag = 1)), PRECEDO_OK, "first"));
    precedo_future *const again = SEND("echo", "second", .id = "once", .tag = 2);
    cr_expect(precedo_future_is_done(again));
    cr_expect_eq(precedo_future_tag(again), 1);
    gate_open(&gates[0]);
    cr_expect(ends_with(again, PRECEDO_OK, "first"));
}

Test(job, or_fetches_a_long_one) {
    NODE(cluster, 0);
    for (int i = 0; i < 2; i++) {
        precedo_future *const future = SEND("fill", i ? "1" : "100000", .id = "long");
        cr_expect_eq(output_of(future)->size, 100000);
        precedo_future_release(future);
    }
}

Test(job, a_delay_that_ran_out_unseen_still_comes_before_later_equals) {
    precedo_future *const moved = SEND("mark", "b", .priority = 1);
    REQUIRE_OK(try_send(cluster, JOB("mark", "a", .delay = PRECEDO_MS(20))));
    let_pass(PRECEDO_MS(30));
    REQUIRE_OK(precedo_future_set_priority(moved, 0));
    REQUIRE_OK(try_send(cluster, JOB("mark", "c", .delay = PRECEDO_MS(20))));
    let_pass(PRECEDO_MS(30));
    precedo_future *const last = SEND("mark", "d", 0);
    NODE(cluster, WORKERS(1));
    AWAIT(unfinished_jobs() == 0);
    cr_expect_str_eq(trail_take(), "abcd");
    precedo_future_release(moved);
    precedo_future_release(last);
}

static precedo_status send_many(void *text) {
    for (int i = 0; i < 20; i++) REQUIRE(ends_with(SEND("echo", text, 0), PRECEDO_OK, text));
    return PRECEDO_OK;
}

Test(job, more_threads_than_connections_share_a_cluster) {
    NODE(cluster, 0);
    static char texts[20][2];
    struct caller callers[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        texts[i][0] = (char)('a' + i);
        caller_start(&callers[i], send_many, texts[i]);
    }
    for (size_t i = 0; i < COUNT_OF(texts); i++) cr_expect_eq(caller_join(&callers[i]), PRECEDO_OK);
}
