/* Logging in, and each way in which a server can say no. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cluster/fixture.h"
#include "support/shortened.h"

TestSuite(connect, .init = fixture_set_up, .fini = fixture_tear_down);

#define EXPECT_REFUSAL(call, status, words)                                                                  \
    cr_expect((call) == (status) && strstr(error, words) && !strstr(error, "secret"), "it said: %s", error)

static precedo_cluster_options with_login(const char *login) {
    static char url[256];
    snprintf(url, sizeof url, "unix://%s@%s", login, server.socket);
    return (precedo_cluster_options){.url = url};
}

static void restart_with(const char *const *settings) {
    redis_kill(&server);
    server.settings = settings;
    redis_restart(&server);
}

Test(connect, a_password_is_checked_and_never_shown) {
    EXPECT_REFUSAL(try_connect(with_login(":secret")), PRECEDO_DENIED, "has no password");
    restart_with(WORDS("--requirepass", "right secret@"));
    EXPECT_REFUSAL(try_connect((precedo_cluster_options){0}), PRECEDO_DENIED, "needs a password");
    EXPECT_REFUSAL(try_connect(with_login(":wrong-secret")), PRECEDO_DENIED,
                   "refused the user name or the password");
    EXPECT_REFUSAL(try_send(cluster, JOB("echo", "", 0)), PRECEDO_DENIED, "needs a password");
    cr_expect_eq(try_connect(with_login(":right%20secret%40")), PRECEDO_OK);
    cr_expect_str_empty(error);
}

Test(connect, a_server_that_repeats_the_password_is_not_quoted) {
    restart_with(WORDS("--rename-command", "AUTH", ""));
    EXPECT_REFUSAL(try_connect(with_login(":secret")), PRECEDO_DENIED, "password");
}

Test(connect, the_documented_rights_are_needed_and_enough) {
    redis_do(&server, WORDS("ACL", "SETUSER", "ann", "on", ">secret", "~precedo:*", "resetchannels", "+@all",
                            "-@dangerous"));
    EXPECT_REFUSAL(try_connect(with_login("ann:secret")), PRECEDO_DENIED, "does not allow");
    redis_do(&server, WORDS("ACL", "SETUSER", "ann", "&precedo:*"));
    cluster = connect_with(with_login("ann:secret"));
    NODE(cluster, 0);
    cr_expect(ends_with(SEND("echo", "hello", 0), PRECEDO_OK, "hello"));
}

Test(connect, a_closed_port_or_a_silent_one_is_unreachable) {
    int port = 0;
    const int descriptor = bind_loopback(&port);
    char url[64];
    snprintf(url, sizeof url, "redis://ann:secret@127.0.0.1:%d", port);
    EXPECT_REFUSAL(try_connect((precedo_cluster_options){.url = url}), PRECEDO_UNREACHABLE,
                   "Connection refused");
    cr_expect(strstr(error, strchr(url, '@') + 1));

    cr_assert_eq(listen(descriptor, 1), 0);
    EXPECT_REFUSAL(try_connect((precedo_cluster_options){.url = url, .timeout = PRECEDO_MS(50)}),
                   PRECEDO_UNREACHABLE, "did not answer in time");
    close(descriptor);
}

Test(connect, queues_and_databases_are_apart) {
    char url[128];
    snprintf(url, sizeof url, "unix://%s?db=3", server.socket);
    cr_assert_eq(try_send(CONNECT(.url = url), JOB("echo", "", 0)), PRECEDO_OK);
    cr_assert_eq(try_send(CONNECT(.queue = "other"), JOB("echo", "", 0)), PRECEDO_OK);
    cr_expect_eq(queued_jobs(), 0);

    snprintf(url, sizeof url, "unix://%s?db=99", server.socket);
    EXPECT_REFUSAL(try_connect((precedo_cluster_options){.url = url}), PRECEDO_INVALID, "no such database");
}

Test(connect, every_key_has_the_hash_tag) {
    NODE(cluster, WORKERS(1, .urgent_workers = 1));
    cr_assert(ends_with(SEND("echo", "", 0), PRECEDO_OK, ""));
    cr_assert_eq(try_send(cluster, JOB("gate", "0", 0)), PRECEDO_OK);
    gate_await_arrivals(&gates[0], 1);
    cr_assert_eq(try_send(cluster, JOB("echo", "", 0)), PRECEDO_OK);
    const char *const strays = "return #redis.call('KEYS', '*') - #redis.call('KEYS', 'precedo:{default}*')";
    cr_expect_eq(redis_do(&server, WORDS("EVAL", strays, "0")), 0);
    cr_expect_geq(redis_do(&server, WORDS("DBSIZE")), 6);
}

Test(connect, an_unknown_format_is_refused) {
    redis_do(&server, WORDS("HSET", KEY(""), "format", "2"));
    EXPECT_REFUSAL(try_connect((precedo_cluster_options){0}), PRECEDO_UNSUPPORTED, "stored in format 2");
    EXPECT_REFUSAL(try_send(cluster, JOB("echo", "", 0)), PRECEDO_UNSUPPORTED, "stored in format 2");
    cr_expect_eq(redis_do(&server, WORDS("DBSIZE")), 1);
}

static void check_full_server(void) {
    precedo_future *const kept = SEND("echo", "kept", 0);
    precedo_future *const dropped = SEND("echo", "dropped", 0);
    redis_do(&server, WORDS("CONFIG", "SET", "maxmemory", "1"));
    EXPECT_REFUSAL(try_send(cluster, JOB("echo", "", 0)), PRECEDO_FULL, "is full");
    cr_expect_eq(unfinished_jobs(), 2);

    cr_expect(precedo_future_cancel(dropped, false));
    precedo_future_release(dropped);
    NODE(CONNECT(0), 0);
    cr_expect(ends_with(kept, PRECEDO_OK, "kept"));
}

Test(connect, a_full_server_refuses_new_jobs_and_finishes_the_others) {
    check_full_server();
}

Test(connect, a_server_without_functions_does_the_same_through_eval) {
    restart_with(
        WORDS("--user", "default", "on", "nopass", "~*", "&*", "+@all", "-@scripting", "+eval", "+evalsha"));
    check_full_server();
    cr_expect_gt(redis_info(&server, "cmdstat_evalsha:calls="), 0);
    cr_expect_eq(redis_info(&server, "cmdstat_fcall:calls="), 0);
}

Test(connect, a_server_with_no_connection_to_spare_is_full) {
    cr_assert_eq(queued_jobs(), 0);
    redis_do(&server, WORDS("CONFIG", "SET", "maxclients", "1"));
    EXPECT_REFUSAL(try_connect((precedo_cluster_options){0}), PRECEDO_FULL, "no connection to spare");
}

Test(connect, bad_options_are_named) {
    EXPECT_REFUSAL(try_connect((precedo_cluster_options){.queue = ""}), PRECEDO_INVALID, "queue's name");
    EXPECT_REFUSAL(try_connect((precedo_cluster_options){.queue = "a}:jobs"}), PRECEDO_INVALID, "braces");
    EXPECT_REFUSAL(try_connect((precedo_cluster_options){.timeout = -1}), PRECEDO_INVALID, "timeout");
    EXPECT_REFUSAL(try_connect((precedo_cluster_options){.keep_results = -1}), PRECEDO_INVALID,
                   "keep_results");
    EXPECT_REFUSAL(try_connect((precedo_cluster_options){.ca_file = "ca.pem"}), PRECEDO_INVALID, "rediss://");
    cr_expect_eq(try_connect((precedo_cluster_options){.timeout = PRECEDO_FOREVER}), PRECEDO_OK);
    cr_expect_eq(precedo_cluster_connect(NULL, &(precedo_cluster *){NULL}), PRECEDO_INVALID);

    precedo_node *node = NULL;
    precedo_node_options options = {.error = error};
    EXPECT_REFUSAL(precedo_node_create(cluster, &options, &node), PRECEDO_INVALID, "needs handlers");
    options.lease = PRECEDO_MS(99);
    EXPECT_REFUSAL(precedo_node_create(cluster, &options, &node), PRECEDO_INVALID, "lease");
    EXPECT_REFUSAL(precedo_node_create(NULL, &options, &node), PRECEDO_INVALID, "NULL");
}

Test(connect, bad_jobs_are_named_and_not_sent) {
    char long_name[PRECEDO_CLUSTER_MAX_NAME + 2] = {0};
    memset(long_name, 'n', sizeof long_name - 1);
    EXPECT_REFUSAL(try_send(cluster, JOB(NULL, "", 0)), PRECEDO_INVALID, "handler's name");
    EXPECT_REFUSAL(try_send(cluster, JOB(long_name, "", 0)), PRECEDO_INVALID, "handler's name");
    EXPECT_REFUSAL(try_send(cluster, JOB("echo", "", .id = long_name)), PRECEDO_INVALID, "an id");
    EXPECT_REFUSAL(try_send(cluster, JOB("echo", "", .label = long_name)), PRECEDO_INVALID, "a label");
    EXPECT_REFUSAL(try_send(cluster, JOB("echo", NULL, .size = 1)), PRECEDO_INVALID, "input is NULL");
    EXPECT_REFUSAL(try_send(cluster, JOB("echo", "", .size = PRECEDO_CLUSTER_MAX_PAYLOAD + 1)),
                   PRECEDO_INVALID, "at most 33554432");
    EXPECT_REFUSAL(try_send(cluster, JOB("echo", "", .retry_jitter = 2)), PRECEDO_INVALID, "retry_jitter");
    EXPECT_REFUSAL(try_send(cluster, JOB("echo", "", .max_losses = 256)), PRECEDO_INVALID, "max_losses");

    const precedo_cluster_job jobs[] = {JOB("echo", "", 0), JOB("", "", 0)};
    size_t accepted = 1;
    EXPECT_REFUSAL(precedo_cluster_submit_many(cluster, jobs, 2, NULL, &accepted, error), PRECEDO_INVALID,
                   "job 1:");
    cr_expect_eq(accepted, 0);
    cr_expect_eq(unfinished_jobs(), 0);
}

static void use_inherited(void *node) {
    REQUIRE_STATUS(try_send(cluster, JOB("echo", "", 0)), PRECEDO_FORKED);
    REQUIRE_STATUS(precedo_cluster_disconnect(cluster), PRECEDO_FORKED);
    REQUIRE_STATUS(precedo_node_destroy(node), PRECEDO_FORKED);
}

Test(connect, a_forked_child_leaves_the_parent_s_connections_alone) {
    precedo_node *const node = NODE(cluster, 0);
    cr_assert(ends_with(SEND("echo", "before", 0), PRECEDO_OK, "before"));
    cr_expect(passes_in_child(use_inherited, node));
    cr_expect(ends_with(SEND("echo", "after", 0), PRECEDO_OK, "after"));
}

Test(connect, lack_of_descriptors_is_not_blamed_on_the_server) {
    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_NOFILE, &usual), 0);
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, usual.rlim_max}), 0);
    EXPECT_REFUSAL(try_connect((precedo_cluster_options){0}), PRECEDO_NO_RESOURCES, "descriptors");
    EXPECT_REFUSAL(precedo_cluster_count(cluster, NULL, NULL, error), PRECEDO_NO_RESOURCES, "descriptors");
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &usual), 0);
}

Test(connect, a_program_compiled_with_shorter_structs_still_runs) {
    precedo_cluster *old = NULL;
    REQUIRE_OK(
        precedo_cluster_connect_sized(SHORTENED(precedo_cluster_options, url, .url = server.socket), &old));
    precedo_node *node = NULL;
    REQUIRE_OK(precedo_node_create_sized(
        old, SHORTENED(precedo_node_options, handlers, .handlers = test_handlers),
        sizeof(precedo_executor_options), sizeof(precedo_processes_options), &node));

    enum {
        SIZE = SIZE_UP_TO(precedo_cluster_job, size)
    };
    const precedo_cluster_job jobs[] = {JOB("echo", "a", 0), JOB("echo", "b", 0)};
    char packed[2][SIZE];
    for (size_t i = 0; i < 2; i++) memcpy(packed[i], &jobs[i], SIZE);
    precedo_future *futures[2];
    REQUIRE_OK(precedo_cluster_submit_sized(old, at_end_of_memory(packed, sizeof packed), SIZE, 2, futures,
                                            NULL, NULL));
    cr_expect(ends_with(futures[0], PRECEDO_OK, "a") && ends_with(futures[1], PRECEDO_OK, "b"));
    REQUIRE_OK(precedo_node_destroy(node));
    REQUIRE_OK(precedo_cluster_disconnect(old));
}
