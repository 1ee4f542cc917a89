/* Cancel, change of priority, position and progress. */
#include <criterion/criterion.h>

#include "cluster/fixture.h"

TestSuite(steer, .init = fixture_set_up, .fini = fixture_tear_down);

Test(steer, a_waiting_job_is_final_when_cancel_returns) {
    for (int i = 0; i < 100; i++) {
        precedo_future *const future = SEND("mark", "x", .delay = i % 2 ? PATIENCE : 0);
        cr_assert(precedo_future_cancel(future, false));
        cr_assert(precedo_future_is_cancelled(future));
        cr_assert(!precedo_future_cancel(future, false));
        precedo_future_release(future);
    }
    cr_expect_eq(
        redis_do(&server, WORDS("EXISTS", KEY(":jobs"), KEY(":work"), KEY(":ready"), KEY(":timers"))), 0);
}

/* With this lease no renewal comes in time, so the stop has to be pushed to a node that has no idle worker.
 */
Test(steer, a_running_job_is_cancelled_only_with_interrupt) {
    NODE(cluster, WORKERS(1), .lease = PRECEDO_SECONDS(600));
    precedo_future *const future = SEND("linger", "", .retries = 5);
    AWAIT(precedo_future_progress(future) == 0.25);
    cr_expect(precedo_future_is_running(future));
    cr_expect(!precedo_future_cancel(future, false));
    cr_expect_eq(precedo_future_set_priority(future, 1), PRECEDO_TOO_LATE);
    cr_expect_eq(precedo_future_position(future, &(size_t){0}), PRECEDO_TOO_LATE);

    cr_expect(precedo_future_cancel(future, true));
    cr_expect(ends_with(future, PRECEDO_CANCELLED, "stopped"));
    cr_expect_eq(counter_read(&lingering), 1);
}

Test(steer, a_cancelled_job_is_final_only_once_its_body_has_returned) {
    NODE(cluster, 0);
    precedo_future *const future = SEND("gate", "0", 0);
    gate_await_arrivals(&gates[0], 1);
    cr_expect(precedo_future_cancel(future, true));
    cr_expect(!precedo_future_cancel(future, true));
    cr_expect_eq(precedo_future_get_for(future, PRECEDO_MS(30), NULL), PRECEDO_TIMEOUT);
    gate_open(&gates[0]);
    cr_expect(ends_with(future, PRECEDO_CANCELLED, "run 1"));
}

Test(steer, cancel_ends_a_back_off_and_every_watcher_hears) {
    NODE(cluster, 0);
    precedo_future *const future = SEND("fail", "", .retries = 1, .retry_delay = PRECEDO_FOREVER);
    AWAIT(precedo_future_attempts(future) == 1 && !precedo_future_is_running(future));
    precedo_future *const elsewhere = find(CONNECT(0), precedo_cluster_id(future));
    cr_expect(precedo_future_cancel(elsewhere, false));
    cr_expect(ends_with(future, PRECEDO_CANCELLED, NULL));
    precedo_future_release(elsewhere);
}

static size_t position_of(const precedo_future *future) {
    size_t ahead = 0;
    REQUIRE_OK(precedo_future_position(future, &ahead));
    return ahead;
}

Test(steer, a_new_priority_puts_a_job_behind_its_new_equals) {
    precedo_future *const a = SEND("mark", "a", .priority = 5);
    precedo_future *const b = SEND("mark", "b", .priority = 1);
    precedo_future *const c = SEND("mark", "c", .priority = 3);
    precedo_future *const delayed = SEND("mark", "d", .priority = 9, .delay = PATIENCE);
    cr_expect_eq(position_of(a), 2);
    cr_expect_eq(position_of(delayed), 3);

    cr_expect_eq(precedo_future_set_priority(a, 1), PRECEDO_OK);
    cr_expect_eq(precedo_future_set_priority(delayed, 1), PRECEDO_OK);
    cr_expect_eq(precedo_future_priority(a), 1);
    cr_expect_eq(position_of(a), 1);
    cr_expect_eq(position_of(delayed), 2);

    NODE(cluster, WORKERS(1));
    cr_expect(ends_with(c, PRECEDO_OK, ""));
    cr_expect_str_eq(trail_take(), "bac");
    precedo_future_release(a);
    precedo_future_release(b);
    precedo_future_release(delayed);
}

Test(steer, cancel_races_a_claim_and_one_of_them_wins) {
    NODE(cluster, WORKERS(1));
    struct random random = {3};
    for (int i = 0; i < 300; i++) {
        precedo_future *const future = SEND("mark", "x", .delay = PRECEDO_US(random_below(&random, 300)));
        const bool cancelled = precedo_future_cancel(future, false);
        cr_assert(cancelled ? ends_with(future, PRECEDO_CANCELLED, NULL) : ends_with(future, PRECEDO_OK, ""));
        cr_assert_str_eq(trail_take(), cancelled ? "" : "x");
    }
}

static atomic_bool disconnected;

static void outlast_disconnect(void *own, precedo_future *future) {
    (void)future;
    REQUIRE(precedo_cluster_disconnect(own) == PRECEDO_DEADLOCK);
    gate_pass(&gates[0]);
    AWAIT(disconnected || precedo_cluster_count(own, NULL, NULL, NULL) == PRECEDO_SHUTDOWN);
    let_pass(PRECEDO_MS(20));
    REQUIRE(!disconnected);
}

static void *cancel_future(void *future) {
    REQUIRE(precedo_future_cancel(future, false));
    return NULL;
}

Test(steer, disconnect_waits_for_a_callback_on_a_cancelling_thread) {
    precedo_cluster *const own = CONNECT(0);
    redis_do(&server, WORDS("ACL", "SETUSER", "default", "-subscribe")); /* So only the canceller hears. */
    precedo_future *const future = send_to(own, JOB("echo", "", 0));
    REQUIRE_OK(precedo_future_on_done(future, outlast_disconnect, own));
    pthread_t canceller;
    cr_assert_eq(pthread_create(&canceller, NULL, cancel_future, future), 0);
    gate_await_arrivals(&gates[0], 1);
    gate_open(&gates[0]);
    disconnect(own);
    disconnected = true;
    pthread_join(canceller, NULL);
    precedo_future_release(future);
}
