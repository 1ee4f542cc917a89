/* What holds wherever the jobs run. */
#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "client.h"

TestSuite(jobs, .timeout = 60);

Test(jobs, a_job_runs_and_its_result_can_be_read_again) {
    launch(MODE, "");
    const job_path job = post_job("{\"priority\": 10, \"work_ms\": 5, \"field\": 7}");
    cr_assert_str_eq(text_in(await_end(job), "state"), "succeeded");

    const response again = ask("GET", job.text, NULL);
    const response result = {.json = json_object_get(again.json, "result"), .body = again.body};
    cr_assert_eq(again.status, 200);
    cr_assert_eq(number_in(again, "priority"), 10);
    cr_assert_eq(number_in(result, "field"), 7);
    cr_assert_geq(number_in(result, "years"), 1);
    cr_assert_gt(number_in(result, "rain_mm"), number_in(result, "runoff_mm"));
    stop_all();
}

Test(jobs, a_wait_that_runs_out_gives_the_progress) {
    launch(MODE, "");
    const job_path job = post_job("{\"work_ms\": 100000}");
    char path[128];
    snprintf(path, sizeof path, "%s?wait_ms=2.5", job.text);
    AWAIT(is_in_state(job, "running"));
    AWAIT(number_in(ask("GET", path, NULL), "progress") > 0);
    stop_all();
}

Test(jobs, a_new_priority_moves_a_queued_job_but_not_a_running_one) {
    launch(MODE, "");
    const job_path running = hold_worker();
    const job_path first = post_job(ENDLESS);
    const job_path second = post_job("{\"work_ms\": 0}");
    cr_assert_eq(number_in(ask("GET", second.text, NULL), "position"), 1);

    const response moved = ask("PATCH", second.text, "{\"priority\": -1}");
    cr_assert_str_eq(text_in(moved, "state"), "queued");
    cr_assert_eq(number_in(moved, "priority"), -1);
    cr_assert_eq(number_in(moved, "position"), 0);
    cr_assert_eq(number_in(ask("GET", first.text, NULL), "position"), 1);
    require_refusal(ask("PATCH", running.text, "{\"priority\": 1}"), 409, "already running");

    ask("DELETE", running.text, NULL);
    cr_assert_str_eq(text_in(await_end(second), "state"), "succeeded");
    stop_all();
}

Test(jobs, delete_cancels_and_wakes_every_waiter) {
    launch(MODE, "");
    const job_path jobs[] = {hold_worker(), post_job(ENDLESS)};
    for (int i = 1; i >= 0; i--) {
        const int waiters[] = {connect_to(&server), connect_to(&server)};
        const job_path path = waiting_for(jobs[i]);
        for (int k = 0; k < 2; k++) send_request(waiters[k], "GET", path.text, NULL);
        for (int repeat = 0; repeat < 2; repeat++) {
            const response answer = ask("DELETE", jobs[i].text, NULL);
            cr_assert_eq(answer.status, 200);
            cr_assert_str_eq(text_in(answer, "state"), "cancelled");
        }
        for (int k = 0; k < 2; k++) cr_assert_str_eq(text_in(receive(waiters[k]), "state"), "cancelled");
    }
    const job_path over = post_job("{\"work_ms\": 0}");
    await_end(over);
    require_refusal(ask("DELETE", over.text, NULL), 409, "already ended");
    cr_assert(is_in_state(over, "succeeded"));
    stop_all();
}

Test(jobs, missed_limits_are_reported_to_the_client_and_the_operator) {
    launch(MODE, "");
    require_refusal(ask("POST", "/simulate", "{\"work_ms\": 3600000, \"run_limit_ms\": 1}"), 500, "failed");
    hold_worker();
    const job_path late = post_job("{\"work_ms\": 0, \"start_within_ms\": 1}");
    cr_assert_str_eq(text_in(await_end(late), "state"), "expired");

    AWAIT(strstr(ask("GET", "/failures", NULL).body, "expired")); /* A front end hears a moment late. */
    const response report = ask("GET", "/failures", NULL);
    const json_t *list = json_object_get(report.json, "failures");
    cr_assert_eq(json_array_size(list), 2, "%s", report.body);
    const response overran = {.json = json_array_get(list, 0), .body = report.body};
    const response expired = {.json = json_array_get(list, 1), .body = report.body};
    cr_assert_str_eq(text_in(overran, "state"), "failed");
    cr_assert_str_eq(text_in(overran, "label"), "simulate");
    cr_assert_str_eq(text_in(overran, "message"), "it ran for longer than run_limit_ms");
    cr_assert_str_eq(text_in(expired, "tag"), late.text + strlen("/jobs/"));
    stop_all();
}

Test(jobs, a_full_queue_refuses_batch_work_and_still_serves_a_user) {
    launch(MODE, "--max-queued 2 --urgent-workers 1");
    hold_worker();
    const job_path queued = post_job(ENDLESS);
    post_job(ENDLESS);
    require_refusal(ask("POST", "/jobs", ENDLESS), 503, "full");

    const response answer = ask("POST", "/simulate", "{\"work_ms\": 1}");
    cr_assert_eq(answer.status, 200);
    cr_assert_str_eq(text_in(answer, "state"), "succeeded");

    ask("DELETE", queued.text, NULL);
    post_job(ENDLESS);
    stop_all();
}

Test(jobs, a_run_is_cancelled_however_its_client_leaves) {
    launch(MODE, "");
    for (int way = 0; way < 4; way++) {
        const int socket = connect_to(&server);
        send_request(socket, "POST", "/simulate", ENDLESS);
        AWAIT(running_jobs() == 1);
        const bool resets = way & 1;
        const bool sends_more = way & 2;
        if (sends_more) send_request(socket, "GET", "/failures", NULL);
        cr_assert_eq(running_jobs(), 1);
        if (resets) setsockopt(socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
        close(socket);
        AWAIT(running_jobs() == 0);
    }
    stop_all();
}

Test(jobs, new_weather_cancels_the_last_update_and_nothing_else) {
    launch(MODE, "");
    cr_assert_eq(number_in(ask("GET", "/weather", NULL), "unfinished"), 0);
    const response first = ask("POST", "/weather", "{\"runs\": 300, \"work_ms\": 3600000}");
    cr_assert_eq(first.status, 202);
    cr_assert_eq(number_in(first, "queued"), 300);
    cr_assert_eq(number_in(first, "cancelled"), 0);
    AWAIT(running_jobs() == 1);
    cr_assert_eq(number_in(ask("GET", "/weather", NULL), "unfinished"), 300);

    const job_path bystander = post_job("{\"priority\": 10, \"work_ms\": 0}");
    cr_assert_eq(number_in(ask("POST", "/weather", "{\"runs\": 5, \"work_ms\": 0}"), "cancelled"), 300);
    cr_assert_str_eq(text_in(await_end(bystander), "state"), "succeeded");
    AWAIT(number_in(ask("GET", "/weather", NULL), "succeeded") == 5);
    stop_all();
}

Test(jobs, updates_that_arrive_together_leave_one) {
    launch(MODE, "");
    hold_worker();
    int sockets[6];
    for (int i = 0; i < 6; i++) {
        sockets[i] = connect_to(&server);
        send_request(sockets[i], "POST", "/weather", "{\"runs\": 50}");
    }
    double cancelled = 0;
    for (int i = 0; i < 6; i++) cancelled += number_in(receive(sockets[i]), "cancelled");
    cr_assert_eq(cancelled, 250);
    stop_all();
}

Test(jobs, an_update_that_does_not_fit_leaves_nothing_queued) {
    launch(MODE, "--max-queued 3");
    hold_worker();
    post_job(ENDLESS);
    require_refusal(ask("POST", "/weather", "{\"runs\": 4}"), 400, "runs must be a whole number from 0 to 3");
    require_refusal(ask("POST", "/weather", "{\"runs\": 3}"), 503, "full");
    cr_assert_eq(number_in(ask("POST", "/weather", "{\"runs\": 2}"), "cancelled"), 0);
    stop_all();
}

Test(jobs, metrics_pass_promtool_and_the_trace_has_the_job) {
    launch(MODE, "");
    const job_path job = post_job("{\"work_ms\": 1}");
    await_end(job);
    const response trace = ask("GET", "/trace", NULL);
    cr_assert(json_is_array(json_object_get(trace.json, "traceEvents")));
    cr_assert_not_null(strstr(trace.body, job.text + strlen("/jobs/")));

    FILE *checker = popen("promtool check metrics", "w"); /* NOLINT(cert-env33-c): a fixed command */
    cr_assert_not_null(checker);
    const response metrics = ask("GET", "/metrics", NULL);
    cr_assert_not_null(strstr(metrics.body, "precedo_"));
    fputs(metrics.body, checker);
    cr_assert_eq(pclose(checker), 0);
    stop_all();
}

Test(jobs, the_end_of_the_grace_period_answers_a_waiting_user) {
    launch(MODE, "");
    const int socket = connect_to(&server);
    send_request(socket, "POST", "/simulate", ENDLESS);
    AWAIT(running_jobs() == 1);
    kill(server.pid, SIGTERM);
    require_refusal(receive(socket), 503, "the run was");
    cr_assert_eq(exit_code_of(&server), 0);
    if (node.pid) AWAIT(running_jobs() == 0);
    stop_all();
}
