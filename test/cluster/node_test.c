/* What a node claims, and how it ends. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "cluster/fixture.h"

TestSuite(node, .init = fixture_set_up, .fini = fixture_tear_down);

/* Too long for a lease's end to rescue a missed wake-up. */
#define LONG_LEASE .lease = PRECEDO_SECONDS(600)

static void post_job(precedo_cluster_job job) {
    REQUIRE_OK(precedo_cluster_submit(cluster, &job, NULL, NULL));
}

Test(node, it_claims_only_for_idle_workers) {
    NODE(cluster, WORKERS(1), LONG_LEASE);
    post_job(JOB("gate", "0", .priority = PRECEDO_BATCH));
    for (int i = 0; i < 3; i++) post_job(JOB("mark", "b", .priority = PRECEDO_BATCH));
    gate_await_arrivals(&gates[0], 1);
    cr_expect_eq(queued_jobs(), 3);

    post_job(JOB("mark", "U", .priority = PRECEDO_INTERACTIVE));
    gate_open(&gates[0]);
    AWAIT(unfinished_jobs() == 0);
    cr_expect_str_eq(trail_take(), "Ubbb");
}

Test(node, an_urgent_worker_takes_only_urgent_jobs) {
    NODE(cluster, WORKERS(1, .urgent_workers = 1, .urgent_below = -5), LONG_LEASE);
    post_job(JOB("gate", "0", 0));
    gate_await_arrivals(&gates[0], 1);
    precedo_future *const waiting = SEND("worker", "", .priority = -5);
    for (int i = 0; i < 20; i++) cr_assert(ends_with(SEND("worker", "", .priority = -6), PRECEDO_OK, "1"));
    cr_expect_eq(queued_jobs(), 1);

    cr_expect_eq(precedo_future_set_priority(waiting, -6), PRECEDO_OK);
    cr_expect(ends_with(waiting, PRECEDO_OK, "1"));
}

Test(node, an_urgent_job_on_an_ordinary_worker_keeps_batch_jobs_in_the_queue) {
    NODE(cluster, WORKERS(1, .urgent_workers = 1), LONG_LEASE);
    precedo_future *const first = SEND("gate", "0", .priority = -1);
    gate_await_arrivals(&gates[0], 1);
    post_job(JOB("gate", "1", .priority = -1));
    gate_await_arrivals(&gates[1], 1);
    precedo_future *const batch = SEND("worker", "", 0);

    gate_open(&gates[0]);
    cr_assert(ends_with(first, PRECEDO_OK, "run 1"));
    cr_expect_eq(queued_jobs(), 1);
    gate_open(&gates[1]);
    cr_expect(ends_with(batch, PRECEDO_OK, "0"));
}

Test(node, one_batch_wakes_as_many_nodes_as_it_needs) {
    for (int i = 0; i < 3; i++) NODE(cluster, WORKERS(2), LONG_LEASE);
    AWAIT(redis_info(&server, "\nblocked_clients:") == 3);
    precedo_cluster_job jobs[7];
    for (size_t i = 0; i < COUNT_OF(jobs); i++) jobs[i] = JOB("gate", "0", 0);
    REQUIRE_OK(precedo_cluster_submit_many(cluster, jobs, COUNT_OF(jobs), NULL, NULL, NULL));
    gate_await_arrivals(&gates[0], 6);
    cr_expect_eq(queued_jobs(), 1);
}

static bool server_rests_for(precedo_duration span) {
    const long long before = redis_info(&server, "total_commands_processed:");
    let_pass(span);
    return redis_info(&server, "total_commands_processed:") == before + 1;
}

Test(node, an_idle_node_and_a_waiting_submitter_send_nothing) {
    NODE(cluster, WORKERS(1, .urgent_workers = 1), LONG_LEASE);
    cr_assert(ends_with(SEND("echo", "", 0), PRECEDO_OK, ""));
    precedo_future *const waiting = SEND("echo", "", .delay = PRECEDO_SECONDS(600));
    AWAIT(server_rests_for(PRECEDO_MS(1100)));
    precedo_future_release(waiting);
}

Test(node, a_drain_finishes_what_runs_and_claims_no_more) {
    precedo_node *const node = NODE(cluster, WORKERS(2), LONG_LEASE);
    precedo_future *const running = SEND("gate", "0", 0);
    gate_await_arrivals(&gates[0], 1);
    precedo_node_shutdown(node, PRECEDO_DRAIN);
    cr_expect_eq(precedo_node_wait(node, PRECEDO_MS(20)), PRECEDO_TIMEOUT);
    gate_open(&gates[0]);
    cr_expect_eq(precedo_node_wait(node, PATIENCE), PRECEDO_OK);
    cr_expect(ends_with(running, PRECEDO_OK, "run 1"));

    post_job(JOB("echo", "", 0));
    cr_expect_eq(queued_jobs(), 1);
}

Test(node, an_abort_gives_jobs_back_in_their_place_and_at_no_cost) {
    precedo_node *const node = NODE(cluster, WORKERS(1), LONG_LEASE);
    precedo_future *const first = SEND("linger", "", .max_losses = 1);
    post_job(JOB("mark", "later", 0));
    counter_await(&lingering, 1);
    end_node(node, PRECEDO_ABORT);
    cr_expect_eq(queued_jobs(), 2);

    NODE(cluster, WORKERS(1));
    counter_await(&lingering, 2);
    cr_expect_str_empty(trail_take());
    cr_expect_eq(precedo_future_cancel_and_wait(first, NULL), PRECEDO_CANCELLED);
    cr_expect_eq(precedo_future_attempts(first), 1);
    precedo_future_release(first);
}

static int destroy_own_node(void *node, const void *input, size_t size, precedo_bytes **output) {
    (void)input;
    (void)size;
    *output = precedo_bytes_format("%s", precedo_status_string(precedo_node_destroy(*(precedo_node **)node)));
    return 0;
}

Test(node, a_handler_cannot_destroy_its_own_node) {
    static precedo_node *node;
    static const precedo_handler handlers[] = {{"destroy", destroy_own_node, &node}, {0}};
    node = NODE(cluster, .handlers = handlers);
    cr_expect(ends_with(SEND("destroy", "", 0), PRECEDO_OK, precedo_status_string(PRECEDO_DEADLOCK)));
}

Test(node, it_outlives_its_cluster_and_keeps_a_failure_report) {
    precedo_cluster *const own = CONNECT(0);
    precedo_node *const node = NODE(own, 0);
    disconnect(own);
    cr_assert(ends_with(SEND("fail", "why", .label = "field 9", .tag = 9), PRECEDO_FAILED, "partial"));
    precedo_failure failure;
    cr_assert_eq(precedo_executor_failures(precedo_node_executor(node), &failure, 1, NULL), 1);
    cr_expect_str_eq(failure.label, "field 9");
    cr_expect_eq(failure.tag, 9);
}

Test(node, in_processes_a_crash_or_a_hang_costs_one_job) {
    NODE(cluster, WORKERS(1),
         .processes = &(precedo_processes_options){.program = node_program, .grace = -1});
    precedo_future *future = SEND("die", "", 0);
    cr_assert_eq(status_of(future), PRECEDO_FAILED);
    cr_expect_eq(precedo_future_error(future), PRECEDO_CHILD_DIED);
    precedo_future_release(future);

    cr_expect(ends_with(SEND("hang", "", .run_limit = PRECEDO_MS(20)), PRECEDO_OVERRAN, NULL));
    cr_expect(ends_with(SEND("succeed", "2", .retries = 1), PRECEDO_OK, "2"));
    future = SEND("pid", "", 0);
    cr_expect_neq(strtol(output_of(future)->data, NULL, 10), getpid());
    precedo_future_release(future);
}

/* A call that leaves timers due claims nothing, and these take six calls. */
Test(node, a_backlog_of_expired_jobs_does_not_hide_a_ready_one) {
    static precedo_cluster_job jobs[3000];
    for (size_t i = 0; i < COUNT_OF(jobs); i++) jobs[i] = JOB("echo", "", .start_within = -1);
    REQUIRE_OK(precedo_cluster_submit_many(cluster, jobs, COUNT_OF(jobs), NULL, NULL, NULL));
    precedo_future *const future = SEND("echo", "", 0);
    NODE(cluster, LONG_LEASE);
    cr_expect(ends_with(future, PRECEDO_OK, ""));
}

Test(node, start_within_counts_from_the_end_of_the_delay_even_if_nobody_saw_that) {
    post_job(JOB("echo", "", .id = "late", .delay = PRECEDO_MS(1), .start_within = PRECEDO_MS(100)));
    let_pass(PRECEDO_MS(150));
    NODE(cluster, LONG_LEASE);
    cr_expect(ends_with(find(cluster, "late"), PRECEDO_EXPIRED, NULL));
}

Test(node, equal_delays_keep_the_order_of_submission) {
    static const char letters[] = "abcdefghijklmnopqrst";
    precedo_cluster_job jobs[sizeof letters - 1];
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        jobs[i] = JOB("mark", &letters[i], .size = 1, .delay = PRECEDO_MS(5));
    REQUIRE_OK(precedo_cluster_submit_many(cluster, jobs, COUNT_OF(jobs), NULL, NULL, NULL));
    NODE(cluster, WORKERS(1), LONG_LEASE);
    AWAIT(unfinished_jobs() == 0);
    cr_expect_str_eq(trail_take(), letters);
}

static _Thread_local bool rings_late;

/* Stands in for libc's, to hold a thread up just before it rings a bell. */
int eventfd_write(int fd, eventfd_t value) {
    if (rings_late) gate_pass(&gates[0]);
    return write(fd, &value, sizeof value) < 0 ? -1 : 0;
}

static void *shut_down_slowly(void *node) {
    rings_late = true;
    precedo_node_shutdown(node, PRECEDO_DRAIN);
    return NULL;
}

/* Whoever waits goes on to destroy the node, and cannot know whether a signal handler has returned. */
Test(node, it_does_not_end_while_shutdown_still_needs_it) {
    precedo_node *const node = NODE(cluster, LONG_LEASE);
    AWAIT(redis_info(&server, "\nblocked_clients:") == 1);
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, shut_down_slowly, node), 0);
    gate_await_arrivals(&gates[0], 1);
    cr_expect(ends_with(SEND("echo", "", 0), PRECEDO_OK, ""));
    cr_expect_eq(precedo_node_wait(node, PRECEDO_MS(50)), PRECEDO_TIMEOUT);
    gate_open(&gates[0]);
    pthread_join(thread, NULL);
    cr_expect_eq(precedo_node_wait(node, PATIENCE), PRECEDO_OK);
}
