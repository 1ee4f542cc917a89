#include <criterion/criterion.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>

#include "client.h"

TestSuite(processes, .timeout = 60);

static pid_t only_child_of(pid_t parent) {
    char wanted[32];
    snprintf(wanted, sizeof wanted, "\nPPid:\t%d\n", parent);
    glob_t found;
    cr_assert_eq(glob("/proc/[0-9]*/status", 0, NULL, &found), 0);
    pid_t child = 0;
    for (size_t i = 0; i < found.gl_pathc && !child; i++) {
        char status[512] = "";
        FILE *file = fopen(found.gl_pathv[i], "re");
        if (!file) continue;
        if (fread(status, 1, sizeof status - 1, file) && strstr(status, wanted))
            child = (pid_t)strtol(found.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        fclose(file);
    }
    globfree(&found);
    cr_assert_gt(child, 0);
    return child;
}

Test(processes, a_killed_child_fails_one_job_and_the_next_one_runs) {
    launch(MODE, "");
    const job_path victim = post_job("{\"work_ms\": 100000}");
    const job_path next = post_job("{\"work_ms\": 1}");
    AWAIT(is_in_state(victim, "running"));
    AWAIT(number_in(ask("GET", victim.text, NULL), "progress") > 0);
    kill(only_child_of(server.pid), SIGKILL);

    const response answer = await_end(victim);
    cr_assert_str_eq(text_in(answer, "state"), "failed");
    cr_assert_not_null(strstr(text_in(answer, "message"), "KILL"), "%s", answer.body);
    cr_assert_str_eq(text_in(await_end(next), "state"), "succeeded");
    cr_assert_not_null(strstr(ask("GET", "/failures", NULL).body, "KILL"));
    stop_all();
}
