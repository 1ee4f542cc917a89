/* One fault at a time: of a node, of the network, or of the server. faults.c mixes them. */
#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "cluster/fixture.h"

static struct proxy proxy;

static void set_up(void) {
    fixture_set_up();
    proxy_start(&proxy, &server);
}

static void tear_down(void) {
    proxy.down = false;
    fixture_tear_down();
    proxy_stop(&proxy);
}

TestSuite(outage, .init = set_up, .fini = tear_down);

/* No lease ends in a server's first seconds, which it learns of through INFO. This spares a test the wait. */
static void skip_restart_grace(void) {
    redis_do(&server, WORDS("ACL", "SETUSER", "default", "-info"));
}

static void turn_append_only_file_on(void) {
    static const char *const settings[] = {"--appendonly", "yes", "--appendfsync", "always", NULL};
    redis_kill(&server);
    server.settings = settings;
    redis_restart(&server);
}

static long long lease_end(void) {
    return redis_do(
        &server, WORDS("EVAL", "return tonumber(redis.call('ZSCORE', KEYS[1], 'job'))", "1", KEY(":timers")));
}

Test(outage, a_lease_is_renewed_while_the_job_runs) {
    NODE(cluster, .lease = PRECEDO_MS(100));
    precedo_future *const future = SEND("gate", "0", .id = "job");
    gate_await_arrivals(&gates[0], 1);
    const long long first = lease_end();
    AWAIT(lease_end() > first + 300000);
    gate_open(&gates[0]);
    cr_expect(ends_with(future, PRECEDO_OK, "run 1"));
    cr_expect_eq(counter_read(&gates[0].arrived), 1);
}

Test(outage, a_dead_node_s_job_runs_again_and_uses_no_retry) {
    skip_restart_grace();
    const pid_t node = spawn_node(server.socket, "1", "300");
    precedo_future *const future = SEND("gate", "0", 0);
    AWAIT(precedo_future_is_running(future));
    NODE(cluster, .lease = PRECEDO_MS(300));
    slay(node);
    gate_open(&gates[0]);
    cr_assert_eq(status_of(future), PRECEDO_OK);
    cr_expect_geq(precedo_future_attempts(future), 2);
    precedo_future_release(future);
}

Test(outage, a_cancel_ends_even_if_the_only_node_is_dead) {
    skip_restart_grace();
    const pid_t node = spawn_node(server.socket, "1", "300");
    precedo_future *const future = SEND("hang", "", 0);
    AWAIT(precedo_future_is_running(future));
    slay(node);
    cr_expect(precedo_future_cancel(future, true));
    cr_expect(ends_with(future, PRECEDO_CANCELLED, NULL));
}

static int stale_run(void *context, const void *input, size_t size, precedo_bytes **output) {
    (void)context;
    (void)input;
    (void)size;
    gate_pass(&gates[1]);
    *output = precedo_bytes_format("stale");
    return 0;
}

Test(outage, a_stale_node_cannot_record_a_result) {
    skip_restart_grace();
    static const precedo_handler handlers[] = {{"gate", stale_run, NULL}, {0}};
    precedo_node *const stale =
        NODE(CONNECT(.url = proxy.url), WORKERS(1), .handlers = handlers, .lease = PRECEDO_MS(200));
    precedo_future *const future = SEND("gate", "0", 0);
    gate_await_arrivals(&gates[1], 1);
    proxy_go_down(&proxy);
    NODE(cluster, WORKERS(1));
    gate_await_arrivals(&gates[0], 1);

    gate_open(&gates[1]);
    AWAIT(precedo_executor_wait_idle(precedo_node_executor(stale), 0) == PRECEDO_OK);
    proxy.down = false;
    end_node(stale, PRECEDO_DRAIN);
    cr_expect_eq(unfinished_jobs(), 1);
    gate_open(&gates[0]);
    cr_expect(ends_with(future, PRECEDO_OK, "run 1"));
}

Test(outage, a_stale_node_is_told_to_stop) {
    skip_restart_grace();
    NODE(CONNECT(.url = proxy.url), WORKERS(1), .lease = PRECEDO_MS(200));
    cr_assert_eq(try_send(cluster, JOB("linger", "", 0)), PRECEDO_OK);
    counter_await(&lingering, 1);
    proxy_go_down(&proxy);
    NODE(cluster, WORKERS(1));
    counter_await(&lingering, 2);
    proxy.down = false;
    counter_await(&stopped, 1);
    cr_expect_eq(unfinished_jobs(), 1);
}

/* The two are claimed together until both are suspects. */
Test(outage, a_job_that_kills_its_nodes_fails_and_a_bystander_does_not) {
    skip_restart_grace();
    precedo_future *const killer = SEND("die", "", .max_losses = 3);
    precedo_future *const bystander = SEND("hang", "", .max_losses = 3);
    pid_t node = spawn_node(server.socket, "2", "200");
    while (precedo_future_get_for(killer, PRECEDO_MS(5), NULL) == PRECEDO_TIMEOUT)
        if (waitpid(node, NULL, WNOHANG) == node) node = spawn_node(server.socket, "2", "200");
    cr_assert_eq(status_of(killer), PRECEDO_FAILED);
    cr_expect_eq(precedo_future_error(killer), PRECEDO_NODE_DIED);
    cr_expect(strstr(precedo_future_message(killer), "3 times"));
    AWAIT(precedo_future_is_running(bystander));
    cr_expect_leq(precedo_future_attempts(bystander), 3);
    slay(node);
    precedo_future_release(killer);
    precedo_future_release(bystander);
}

Test(outage, a_submit_whose_reply_is_lost_runs_once) {
    NODE(cluster, 0);
    precedo_cluster *const far = CONNECT(.url = proxy.url);
    proxy.lose_script_reply = true;
    cr_expect(ends_with(send_to(far, JOB("mark", "x", 0)), PRECEDO_OK, ""));
    cr_expect(!proxy.lose_script_reply);
    cr_expect_eq(unfinished_jobs(), 0);
    cr_expect_str_eq(trail_take(), "x");
}

Test(outage, a_cancel_whose_reply_is_lost_still_says_true) {
    precedo_future *const future = send_to(CONNECT(.url = proxy.url), JOB("echo", "", 0));
    proxy.lose_script_reply = true;
    cr_expect(precedo_future_cancel(future, false));
    cr_expect(precedo_future_is_cancelled(future));
    precedo_future_release(future);
}

static struct counter troubles;
static struct counter recoveries;

static void count_changes(void *context, precedo_status status, const char *message) {
    REQUIRE(context == &proxy && *message);
    counter_add(status == PRECEDO_OK ? &recoveries : &troubles);
}

Test(outage, a_result_that_came_during_a_cut_is_fetched_afterwards) {
    precedo_cluster *const far = CONNECT(.url = proxy.url, .on_connection = count_changes, .context = &proxy);
    precedo_future *const future = send_to(far, JOB("echo", "late", 0));
    proxy_go_down(&proxy);
    counter_await(&troubles, 1);
    NODE(cluster, 0);
    AWAIT(unfinished_jobs() == 0);
    cr_expect(!precedo_future_is_done(future));
    proxy.down = false;
    cr_expect(ends_with(future, PRECEDO_OK, "late"));
    counter_await(&recoveries, 1);
}

Test(outage, queued_and_running_jobs_outlive_a_killed_server) {
    turn_append_only_file_on();
    NODE(cluster, WORKERS(1));
    precedo_future *const running = SEND("gate", "0", 0);
    precedo_future *const queued = SEND("echo", "queued", 0);
    gate_await_arrivals(&gates[0], 1);
    redis_kill(&server);
    gate_open(&gates[0]);
    redis_restart(&server);
    cr_expect(ends_with(running, PRECEDO_OK, "run 1"));
    cr_expect(ends_with(queued, PRECEDO_OK, "queued"));
}

Test(outage, a_lease_that_ran_out_while_the_server_was_down_can_be_renewed) {
    turn_append_only_file_on();
    NODE(CONNECT(.url = proxy.url), WORKERS(1), .lease = PRECEDO_MS(100));
    cr_assert_eq(try_send(cluster, JOB("gate", "0", .id = "job")), PRECEDO_OK);
    gate_await_arrivals(&gates[0], 1);
    proxy_go_down(&proxy);
    redis_kill(&server);
    let_pass(PRECEDO_MS(100));
    const precedo_duration start = time_now();
    redis_restart(&server);

    NODE(cluster, 0);
    cr_assert(ends_with(SEND("echo", "", 0), PRECEDO_OK, ""));
    const bool within_grace = time_since(start) < PRECEDO_SECONDS(1);
    cr_expect(counter_read(&gates[0].arrived) == 1 || !within_grace);
}

Test(outage, a_server_that_forgets_a_job_fails_its_future) {
    precedo_future *const future = SEND("echo", "", 0);
    redis_kill(&server);
    redis_restart(&server);
    cr_assert_eq(status_of(future), PRECEDO_FAILED);
    cr_expect_eq(precedo_future_error(future), PRECEDO_JOB_LOST);
    precedo_future_release(future);
}

Test(outage, flushed_scripts_are_sent_again) {
    NODE(cluster, .lease = PRECEDO_SECONDS(600));
    for (int i = 0; i < 3; i++) {
        cr_assert(ends_with(SEND("echo", "", 0), PRECEDO_OK, ""));
        const bool functions = redis_info(&server, "cmdstat_fcall:calls=") > 0;
        redis_do(&server, WORDS(functions ? "FUNCTION" : "SCRIPT", "FLUSH"));
    }
}

Test(outage, calls_give_up_on_a_server_that_stays_away) {
    precedo_cluster *const impatient = CONNECT(.timeout = PRECEDO_MS(300));
    precedo_future *const future = send_to(impatient, JOB("gate", "0", 0));
    precedo_node *const node = NODE(impatient, 0);
    gate_await_arrivals(&gates[0], 1);
    redis_kill(&server);
    gate_open(&gates[0]);
    precedo_node_shutdown(node, PRECEDO_DRAIN);

    const precedo_duration start = time_now();
    cr_expect_eq(try_send(impatient, JOB("echo", "", 0)), PRECEDO_UNREACHABLE);
    cr_expect_geq(time_since(start), PRECEDO_MS(300));
    cr_expect(strstr(error, server.socket));
    cr_expect_eq(precedo_future_set_priority(future, 1), PRECEDO_UNREACHABLE);
    cr_expect_eq(precedo_node_wait(node, PATIENCE), PRECEDO_OK);
    precedo_future_release(future);
}

/* The server hangs up on a request over its limit while the rest is still being written. */
Test(outage, a_write_to_a_closed_connection_raises_no_signal) {
    redis_do(&server, WORDS("CONFIG", "SET", "client-query-buffer-limit", "1mb"));
    const size_t size = 8 * MIB;
    char *const input = calloc(1, size);
    cr_expect_eq(try_send(CONNECT(.timeout = PRECEDO_MS(300)), JOB("echo", input, .size = size)),
                 PRECEDO_UNREACHABLE);
    free(input);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    cr_expect(!sigismember(&blocked, SIGPIPE));
}

Test(outage, steering_a_job_that_was_deleted_ends_its_future) {
    NODE(cluster, 0);
    cr_assert(ends_with(SEND("echo", "", 0), PRECEDO_OK, "")); /* So the subscription is in place. */
    precedo_future *const future = SEND("echo", "", .delay = PATIENCE);
    redis_do(&server, WORDS("FLUSHALL"));
    cr_expect(!precedo_future_cancel(future, true));
    cr_assert_eq(status_of(future), PRECEDO_FAILED);
    cr_expect_eq(precedo_future_error(future), PRECEDO_JOB_LOST);
    precedo_future_release(future);
}

Test(outage, a_submit_that_has_sent_nothing_outlasts_a_short_keep_results) {
    precedo_cluster *const brief = CONNECT(.keep_results = PRECEDO_MS(10), .timeout = PRECEDO_MS(200));
    redis_kill(&server);
    const precedo_duration start = time_now();
    cr_expect_eq(try_send(brief, JOB("echo", "", 0)), PRECEDO_UNREACHABLE);
    cr_expect_geq(time_since(start), PRECEDO_MS(200));
}
