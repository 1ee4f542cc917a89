/* Runs jobs while nodes are killed and frozen, connections are cut, and the server is killed and restarted
 * with its append-only file on. Every job must end with its own result. usage: test_cluster_faults [JOBS
 * [SEED]] */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "cluster/fixture.h"

#define NODES 3
#define LEASE_MS "300"
#define FREEZE PRECEDO_MS(450)
#define JOBS_PER_FAULT 250
#define BATCH 50
#define MOST_AHEAD 1000

static struct proxy proxy;
static pid_t nodes[NODES];
static struct random chance;
static size_t total;
static precedo_future **futures;
static struct counter ended;

static void count_end(void *context, precedo_future *future) {
    (void)future;
    counter_add(context);
}

static void submit_batch(size_t from, size_t count) {
    precedo_cluster_job jobs[BATCH] = {0};
    char inputs[BATCH][24];
    for (size_t i = 0; i < count; i++) {
        snprintf(inputs[i], sizeof inputs[i], "%zu", from + i);
        /* One fault after another can hit the same job, which the default count of losses does not expect. */
        jobs[i] = JOB("square", inputs[i], .priority = (int)((from + i) * 7 % 10), .max_losses = 50);
    }
    REQUIRE_OK(precedo_cluster_submit_many(cluster, jobs, count, futures + from, NULL, NULL));
    for (size_t i = from; i < from + count; i++)
        REQUIRE_OK(precedo_future_on_done(futures[i], count_end, &ended));
}

/* It keeps only a little ahead of the nodes, so that submits meet the faults too. */
static precedo_status submit_all(void *unused) {
    (void)unused;
    for (size_t from = 0; from < total; from += BATCH) {
        if (from > MOST_AHEAD) counter_await(&ended, (unsigned)(from - MOST_AHEAD));
        submit_batch(from, total - from < BATCH ? total - from : BATCH);
    }
    return PRECEDO_OK;
}

static pid_t start_node(void) {
    return spawn_node(proxy.url, "8", LEASE_MS);
}

static void kill_node(void) {
    pid_t *const node = &nodes[random_below(&chance, NODES)];
    slay(*node);
    *node = start_node();
}

static void freeze_node(void) {
    const pid_t node = nodes[random_below(&chance, NODES)];
    REQUIRE(kill(node, SIGSTOP) == 0);
    let_pass(FREEZE);
    REQUIRE(kill(node, SIGCONT) == 0);
}

static void cut_connections(void) {
    proxy_go_down(&proxy);
    let_pass(PRECEDO_MS(random_below(&chance, 50)));
    proxy.down = false;
}

static void lose_reply(void) {
    proxy.lose_script_reply = true;
}

static void kill_server(void) {
    redis_kill(&server);
    let_pass(PRECEDO_MS(random_below(&chance, 100)));
    redis_restart(&server);
}

static const struct fault {
    const char *name;
    void (*strike)(void);
} faults[] = {
    {"nodes killed", kill_node},   {"total cuts", cut_connections}, {"replies lost", lose_reply},
    {"nodes frozen", freeze_node}, {"servers killed", kill_server},
};

/* Faults are spaced by finished jobs, so the run has as many of them on a slow machine as on a fast one. */
static void strike_throughout(unsigned struck[COUNT_OF(faults)]) {
    for (size_t turn = 0; (turn + 1) * JOBS_PER_FAULT < total; turn++) {
        counter_await(&ended, (unsigned)((turn + 1) * JOBS_PER_FAULT));
        if (counter_read(&ended) == total) return;
        faults[turn % COUNT_OF(faults)].strike();
        struck[turn % COUNT_OF(faults)]++;
    }
}

/* Both from its future and from the server's record. Returns whether it ran more than once. */
static bool check_job(size_t index, precedo_cluster *witness) {
    char square[24];
    snprintf(square, sizeof square, "%zu", index * index);
    REQUIRE_OK(status_of(futures[index]));
    const bool ran_again = precedo_future_attempts(futures[index]) > 1;
    if (ran_again) REQUIRE(ends_with(find(witness, precedo_cluster_id(futures[index])), PRECEDO_OK, square));
    REQUIRE(ends_with(futures[index], PRECEDO_OK, square));
    return ran_again;
}

static void set_up(void) {
    static const char *const settings[] = {"--appendonly", "yes", "--appendfsync", "always", NULL};
    redis_create(&server, settings);
    proxy_start(&proxy, &server);
    cluster = CONNECT(.url = proxy.url, .timeout = PATIENCE);
    for (size_t i = 0; i < NODES; i++) nodes[i] = start_node();
}

int main(int argc, char **argv) {
    total = argc > 1 ? strtoul(argv[1], NULL, 10) : 10000;
    chance.state = argc > 2 ? strtoul(argv[2], NULL, 10) : 1;
    futures = calloc(total, sizeof(precedo_future *));
    REQUIRE(futures);
    set_up();

    struct caller submitter;
    unsigned struck[COUNT_OF(faults)] = {0};
    caller_start(&submitter, submit_all, NULL);
    strike_throughout(struck);
    REQUIRE_OK(caller_join(&submitter));

    precedo_cluster *const witness = CONNECT(0);
    size_t ran_again = 0;
    for (size_t i = 0; i < total; i++) ran_again += check_job(i, witness);
    counter_await(&ended, (unsigned)total);
    REQUIRE(counter_read(&ended) == total);
    REQUIRE(unfinished_jobs() == 0);
    REQUIRE(redis_do(&server, WORDS("KEYS", KEY(":result:*"))) == (long long)total);

    printf("%zu jobs ended with the right result; %zu had to run again\n", total, ran_again);
    REQUIRE(ran_again > 0);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        printf("%u %s\n", struck[i], faults[i].name);
        REQUIRE(struck[i] > 0);
    }
    for (size_t i = 0; i < NODES; i++) slay(nodes[i]);
    fixture_tear_down();
    proxy_stop(&proxy);
    free(futures);
    return EXIT_SUCCESS;
}
