/* What clients do with a connection. */
#include <criterion/criterion.h>
#include <sys/resource.h>
#include <unistd.h>

#include "client.h"

TestSuite(connection, .timeout = 60);

Test(connection, a_body_may_come_in_chunks_after_100_continue) {
    launch(MODE, "");
    const int socket = connect_to(&server);
    send_text(socket, "POST /simulate HTTP/1.1\r\nHost: test\r\nContent-Type: text/plain\r\n"
                      "Transfer-Encoding: chunked\r\nExpect: 100-continue\r\n\r\n");
    cr_assert_eq(receive(socket).status, 100);
    send_text(socket, "6\r\n{\"prio\r\n");
    send_text(socket, "a\r\nrity\": -3}\r\n0\r\n\r\n");
    cr_assert_eq(number_in(receive(socket), "priority"), -3);
    stop_all();
}

Test(connection, a_request_sent_during_a_wait_is_answered_after_it) {
    launch(MODE, "");
    const job_path job = hold_worker();
    const job_path path = waiting_for(job);
    const int socket = connect_to(&server);
    send_request(socket, "GET", path.text, NULL);
    running_jobs();
    send_request(socket, "POST", "/simulate", "{\"work_ms\": 0}");
    running_jobs();

    ask("DELETE", job.text, NULL);
    cr_assert_str_eq(text_in(receive(socket), "state"), "cancelled");
    cr_assert_str_eq(text_in(receive(socket), "state"), "succeeded");
    stop_all();
}

Test(connection, a_waiter_that_leaves_does_not_cancel_the_job) {
    launch(MODE, "");
    const job_path job = hold_worker();
    const job_path path = waiting_for(job);
    const int socket = connect_to(&server);
    send_request(socket, "GET", path.text, NULL);
    close(socket);
    running_jobs();
    cr_assert(is_in_state(job, "running"));
    stop_all();
}

Test(connection, an_answer_to_head_has_no_body) {
    launch(MODE, "");
    const int socket = connect_to(&server);
    send_request(socket, "HEAD", "/jobs", NULL);
    cr_assert_eq(receive(socket).status, 405);
    send_request(socket, "GET", "/failures", NULL);
    cr_assert_eq(receive(socket).status, 200);
    stop_all();
}

Test(connection, the_server_recovers_from_running_out_of_descriptors) {
    launch(MODE, "");
    cr_assert_eq(prlimit(server.pid, RLIMIT_NOFILE, &(struct rlimit){32, 32}, NULL), 0);
    int sockets[40];
    for (int i = 0; i < 40; i++) sockets[i] = connect_to(&server);
    await_output(&server, "cannot accept a connection");
    for (int i = 0; i < 40; i++) close(sockets[i]);
    cr_assert_eq(ask("POST", "/simulate", "{\"work_ms\": 0}").status, 200);
    stop_all();
}
