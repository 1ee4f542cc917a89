#include <criterion/criterion.h>
#include <poll.h>
#include <signal.h>

#include "client.h"

TestSuite(cluster, .timeout = 60);

Test(cluster, jobs_outlive_their_front_end) {
    launch(MODE, "");
    const job_path running = hold_worker();
    const job_path queued = post_job("{\"work_ms\": 1}");
    kill(server.pid, SIGTERM);
    cr_assert_eq(exit_code_of(&server), 0);

    server = simserver_start("--port 0 --redis %s", redis_url);
    await_listening(&server);
    cr_assert_eq(metric_of(&server, "simserver_unfinished_jobs"), 2);
    cr_assert(is_in_state(queued, "queued"));
    cr_assert_str_eq(text_in(ask("DELETE", running.text, NULL), "state"), "cancelled");
    cr_assert_str_eq(text_in(await_end(queued), "state"), "succeeded");
    cr_assert_eq(ask("GET", "/jobs/1", NULL).status, 404);
    stop_all();
}

Test(cluster, a_stopped_node_hands_its_job_to_another) {
    launch(MODE, "");
    const job_path job = hold_worker();
    require_refusal(ask_of(&node, "POST", "/jobs", ENDLESS), 404, "this is a node");
    kill(node.pid, SIGTERM);
    cr_assert_eq(exit_code_of(&node), 0);
    AWAIT(is_in_state(job, "queued"));

    node = simserver_start("--redis %s --node --workers 1 --processes --grace 0", redis_url);
    await_output(&node, "running jobs");
    AWAIT(is_in_state(job, "running"));
    stop_all();
}

Test(cluster, the_loop_serves_on_while_the_queue_is_frozen) {
    launch(MODE, "");
    const job_path over = post_job("{\"work_ms\": 0}");
    await_end(over);
    kill(redis_pid, SIGSTOP);

    struct pollfd stuck = {.fd = connect_to(&server), .events = POLLIN};
    send_request(stuck.fd, "POST", "/jobs", ENDLESS);
    int answered = 0;
    for (; poll(&stuck, 1, 1) == 0; answered++) cr_assert(is_in_state(over, "succeeded"));
    cr_assert_gt(answered, 2); /* A loop that blocked could answer one before, and one after. */
    require_refusal(receive(stuck.fd), 503, "");

    kill(redis_pid, SIGCONT);
    AWAIT(ask("POST", "/simulate", "{\"work_ms\": 0}").status == 200);
    stop_all();
}
