/* What children take from their host, and what they leave behind. */
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/child.h"
#include "process/fixture.h"

TestSuite(guest, .timeout = 60, .fini = finish);

/* Runs the test program as a process of the test's own, and returns its output once it has a line of it. */
static pid_t run_program(const char *part, const char *argument, char (*line)[256]) {
    int ends[2];
    cr_assert_eq(pipe2(ends, O_CLOEXEC), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t pid = 0;
    char *const argv[] = {(char *)TEST_PROGRAM, (char *)part, (char *)argument, NULL};
    cr_assert_eq(posix_spawn(&pid, TEST_PROGRAM, &actions, NULL, argv, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    /* It stays open, so that nothing dies of SIGPIPE. */
    memset(line, 0, sizeof *line);
    for (size_t i = 0; i < sizeof *line - 1 && !strchr(*line, '\n'); i++)
        cr_assert_eq(read(ends[0], *line + i, 1), 1);
    return pid;
}

/* Reaps every descendant of a subreaper, each of which must die of SIGKILL. */
static int count_killed(void) {
    int count = 0;
    for (int status = 0; wait(&status) > 0; count++)
        cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    return count;
}

static int kill_host_of(const char *childrens_part) {
    char line[256];
    cr_assert_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    const pid_t host = run_program("host", childrens_part, &line);
    cr_assert_str_eq(line, "ready\n");
    cr_assert(kill(host, SIGKILL) == 0 && waitpid(host, NULL, 0) == host);
    return count_killed();
}

/* grosser/parallel#188 */
Test(guest, neither_a_hung_nor_an_idle_child_outlives_a_killed_host) {
    cr_assert_eq(kill_host_of("serve"), 2);
}

Test(guest, nor_does_a_child_whose_handler_gave_up_its_privileges) {
    if (geteuid() != 0) cr_skip_test("only root can change its group");
    cr_assert_eq(kill_host_of("nobody"), 2);
}

Test(guest, nor_does_a_child_that_is_still_starting_up) {
    char line[256];
    cr_assert_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    const pid_t host = run_program("host", "stall", &line);
    cr_assert(kill(host, SIGKILL) == 0 && waitpid(host, NULL, 0) == host);
    int count = 0;
    while (wait(NULL) > 0) count++;
    cr_assert_geq(count, 1);
}

Test(guest, nor_does_one_whose_host_died_before_it_was_loaded) {
    struct command command;
    struct child child;
    cr_assert_eq(command_init(&command, TEST_PROGRAM, (const char *[]){"stall", NULL}), 0);
    command.environment[0] = (char *)HOST_VARIABLE "=2147483647";
    cr_assert_eq(child_start(&child, &command, 0), 0);
    child_end(&child, NEVER);
    cr_assert_eq(child.death.si_status, SIGKILL);
    command_free(&command);
}

Test(guest, a_child_that_skips_child_main_starts_no_children) {
    char line[256];
    const pid_t host = run_program("host", "forget", &line);
    cr_assert(strstr(line, "is a child that has not called precedo_child_main()"), "%s", line);
    int status = 0;
    cr_assert(waitpid(host, &status, 0) == host && WEXITSTATUS(status) == EXIT_FAILURE);
}

Test(guest, what_a_child_started_dies_with_it) {
    cr_assert_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    start((precedo_processes_options){0});
    ask("start_sleeper", "");
    assert_failure(submit("leave", "1", (precedo_job){0}), PRECEDO_CHILD_DIED, "code 1");
    ask("start_sleeper", "");
    cr_assert_eq(precedo_processes_destroy(processes), PRECEDO_OK);
    processes = NULL;
    cr_assert_eq(count_killed(), 2);
}

static void *start_and_exit(void *unused) {
    start((precedo_processes_options){0});
    cr_assert_eq(ask("count_calls", ""), 1);
    return unused;
}

Test(guest, children_outlive_the_thread_that_created_the_set) {
    pthread_t creator;
    cr_assert(pthread_create(&creator, NULL, start_and_exit, NULL) == 0 && pthread_join(creator, NULL) == 0);
    cr_assert_eq(ask("count_calls", ""), 2);
}

static int count_descriptors(void) {
    DIR *const folder = opendir("/proc/self/fd");
    cr_assert(folder);
    int count = 0;
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

Test(guest, no_descriptor_leaks_either_way) {
    cr_assert_eq(dup2(STDERR_FILENO, 200), 200);
    const int before = count_descriptors();
    start((precedo_processes_options){.recycle_after = 2});
    for (int i = 0; i < 3; i++) {
        cr_assert_eq(ask("count_descriptors", ""), 3);
        assert_failure(submit("leave", "1", (precedo_job){0}), PRECEDO_CHILD_DIED, "code 1");
    }
    finish();
    cr_assert_eq(count_descriptors(), before);
}

Test(guest, printing_goes_to_the_hosts_output_and_survives_a_later_crash) {
    const int output = memfd_create("output", MFD_CLOEXEC);
    cr_assert_eq(dup2(output, STDOUT_FILENO), STDOUT_FILENO);
    start((precedo_processes_options){.arguments = (const char *[]){"say-goodbye", NULL}});
    cr_assert_eq(ask("print", "one "), EOF);
    assert_failure(submit("die", "11", (precedo_job){0}), PRECEDO_CHILD_DIED, "SIGSEGV");
    cr_assert_eq(ask("print", "two "), EOF);
    finish();
    char printed[64] = {0};
    cr_assert_gt(pread(output, printed, sizeof printed - 1, 0), 0);
    cr_assert_str_eq(printed, "one two goodbye\n");
}

Test(guest, a_handler_may_close_every_descriptor) {
    start((precedo_processes_options){0});
    cr_assert_eq(ask("count_calls", ""), 1);
    assert_output(submit("close_everything", "", (precedo_job){0}), PRECEDO_OK, "");
    cr_assert_eq(ask("count_calls", ""), 2);
}

Test(guest, a_host_may_have_closed_its_standard_input_and_output) {
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    start((precedo_processes_options){0});
    cr_assert_eq(ask("print", "lost"), EOF);
}

Test(guest, the_hosts_own_children_are_left_for_it_to_reap) {
    const pid_t own = fork();
    if (own == 0) _exit(42);
    start((precedo_processes_options){0});
    assert_failure(submit("leave", "1", (precedo_job){0}), PRECEDO_CHILD_DIED, "code 1");
    struct sigaction action;
    cr_assert(sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler == SIG_DFL);
    int status = 0;
    cr_assert(waitpid(own, &status, 0) == own && WEXITSTATUS(status) == 42);
}

Test(guest, a_host_that_ignores_sigchld_still_learns_of_a_death) {
    signal(SIGCHLD, SIG_IGN);
    start((precedo_processes_options){0});
    assert_failure(submit("leave", "1", (precedo_job){0}), PRECEDO_CHILD_DIED, "SIGCHLD");
    cr_assert_eq(ask("count_calls", ""), 1);
}

Test(guest, a_child_starts_with_ordinary_signals_in_a_group_of_its_own) {
    signal(SIGTERM, SIG_IGN);
    start((precedo_processes_options){0});
    cr_assert(ask("hears_signal", "15") && ask("hears_signal", "14"));
    char ttou[12];
    snprintf(ttou, sizeof ttou, "%d", SIGTTOU);
    cr_assert_not(ask("hears_signal", ttou));
    const pid_t pid = (pid_t)ask("tell_pid", "");
    cr_assert_eq(getpgid(pid), pid);
}

Test(guest, replacements_have_the_first_environment_and_directory) {
    cr_assert(setenv("CROP", "maize", 1) == 0 && chdir("/proc") == 0);
    start((precedo_processes_options){.recycle_after = 1});
    cr_assert(setenv("CROP", "rye", 1) == 0 && chdir("/") == 0);
    assert_output(submit("tell_variable", "PRECEDO_HOST", (precedo_job){0}), PRECEDO_OK, "(unset)");
    assert_output(submit("tell_variable", "CROP", (precedo_job){0}), PRECEDO_OK, "maize");
    assert_output(submit("tell_directory", "", (precedo_job){0}), PRECEDO_OK, "/proc");
}
