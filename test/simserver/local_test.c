/* What holds when the server runs its own jobs, in threads or in processes. */
#include <criterion/criterion.h>
#include <signal.h>

#include "client.h"

TestSuite(local, .timeout = 60);

Test(local, only_the_latest_finished_jobs_are_kept) {
    launch(MODE, "--keep 2 --workers 2");
    const job_path unfinished = hold_worker();
    job_path jobs[3];
    for (int i = 0; i < 3; i++) {
        jobs[i] = post_job("{\"work_ms\": 1}");
        cr_assert_geq(number_in(await_end(jobs[i]), "ran_ms"), 1);
    }
    AWAIT(ask("GET", jobs[0].text, NULL).status == 404);
    cr_assert(is_in_state(jobs[1], "succeeded"));
    cr_assert(is_in_state(jobs[2], "succeeded"));
    cr_assert(is_in_state(unfinished, "running"));
    stop_all();
}

Test(local, by_default_an_interactive_run_does_not_wait_for_a_busy_worker) {
    server = simserver_start("--port 0 --workers 1 --grace 0 %s", MODE == IN_PROCESSES ? "--processes" : "");
    await_listening(&server);
    const job_path batch = hold_worker();
    cr_assert_str_eq(text_in(ask("POST", "/simulate", "{\"work_ms\": 1}"), "state"), "succeeded");
    cr_assert(is_in_state(batch, "running"));
    stop_all();
}

/* A socket that waits for the job. The server has accepted it, and will read it before it can exit. */
static int start_waiting(job_path job) {
    const int socket = connect_to(&server);
    const job_path path = waiting_for(job);
    send_request(socket, "GET", path.text, NULL);
    running_jobs();
    return socket;
}

Test(local, a_drain_finishes_accepted_jobs_and_refuses_new_ones) {
    launch(MODE, "--grace 3600");
    const job_path running = hold_worker();
    const int waiter = start_waiting(post_job("{\"work_ms\": 1}"));
    kill(server.pid, SIGTERM);
    await_output(&server, "draining");
    require_refusal(ask("POST", "/jobs", ENDLESS), 503, "shutting down");
    require_refusal(ask("POST", "/weather", "{\"runs\": 1}"), 503, "shutting down");

    cr_assert_str_eq(text_in(ask("DELETE", running.text, NULL), "state"), "cancelled");
    cr_assert_str_eq(text_in(receive(waiter), "state"), "succeeded");
    cr_assert_eq(exit_code_of(&server), 0);
}

Test(local, a_second_signal_cuts_the_drain_short) {
    launch(MODE, "--grace 3600");
    hold_worker();
    const int waiter = start_waiting(post_job(ENDLESS));
    kill(server.pid, SIGINT);
    await_output(&server, "draining");
    kill(server.pid, SIGINT);
    cr_assert_str_eq(text_in(receive(waiter), "state"), "cancelled");
    cr_assert_eq(exit_code_of(&server), 0);
}
