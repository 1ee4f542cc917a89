#include "launch.h"

#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/require.h"

/* At nice 19 a loaded machine would starve the jobs. */
#define USUAL "--port 0 --workers 1 --urgent-workers 0 --nice 0 --grace 0"

program server;
program node;
pid_t redis_pid;
char redis_url[64];

static program redis;
static char line[1024];

/* The program gets `last_signal` if the test dies first. */
static program start(const char *command, int last_signal) {
    int ends[2];
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
    const pid_t pid = fork();
    REQUIRE(pid >= 0);
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, last_signal);
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    close(ends[1]);
    return (program){.pid = pid, .output = fdopen(ends[0], "r")};
}

program simserver_start(const char *format, ...) {
    char command[1024] = "exec '" SIMSERVER "' ";
    const size_t used = strlen(command);
    va_list values;
    va_start(values, format);
    vsnprintf(command + used, sizeof command - used, format, values);
    va_end(values);
    return start(command, SIGKILL);
}

void await_output(program *self, const char *text) {
    while (fgets(line, sizeof line, self->output))
        if (strstr(line, text)) return;
    require_failed(__FILE__, __LINE__, "it never said '%s'; its last words: %s", text, line);
}

void await_listening(program *self) {
    await_output(self, "listening on http://127.0.0.1:");
    self->port = (uint16_t)strtol(strrchr(line, ':') + 1, NULL, 10);
}

int exit_code_of(program *self) {
    char said[8192];
    said[fread(said, 1, sizeof said - 1, self->output)] = '\0';
    fclose(self->output);
    int status;
    REQUIRE(waitpid(self->pid, &status, 0) == self->pid);
    self->pid = 0;
    if (!WIFEXITED(status))
        require_failed(__FILE__, __LINE__, "signal %d, after: %s", WTERMSIG(status), said);
    return WEXITSTATUS(status);
}

static void start_redis(void) {
#ifdef WITH_SERVER
    /* The script's command lasts as long as the server, which the script stops on SIGTERM. */
    redis = start("exec '" WITH_SERVER "' sh -c 'echo \"$REDIS_URL $REDIS_PID\"; "
                  "exec tail -s 0.1 --pid \"$REDIS_PID\" -f /dev/null >/dev/null 2>&1'",
                  SIGTERM);
#endif
    await_output(&redis, "redis://");
    const int length = (int)strcspn(line, " ");
    snprintf(redis_url, sizeof redis_url, "%.*s", length, line);
    redis_pid = (pid_t)strtol(line + length, NULL, 10);
}

void launch(mode where, const char *arguments) {
    signal(SIGPIPE, SIG_IGN);
    if (where == ON_A_NODE) {
        start_redis();
        node = simserver_start(USUAL " --redis %s --node %s", redis_url, arguments);
        server = simserver_start(USUAL " --redis %s %s", redis_url, arguments);
        await_listening(&node);
    } else {
        server = simserver_start(USUAL " %s %s", where == IN_PROCESSES ? "--processes" : "", arguments);
    }
    await_listening(&server);
}

static void stop(program *self) {
    if (!self->pid) return;
    kill(self->pid, SIGTERM);
    REQUIRE(exit_code_of(self) == 0);
}

void stop_all(void) {
    stop(&server);
    stop(&node);
    if (!redis.pid) return;
    kill(redis.pid, SIGTERM);
    waitpid(redis.pid, NULL, 0);
    fclose(redis.output);
    redis.pid = 0;
}
