#include "launch.h"

#include "harness/exit_codes.h"
#include "harness/harness.h"
#include "support.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum {
    DEFAULT_CUT_OFF_SECONDS = 10,
    SHELL_SIGNAL_BASE = 128,
};

/* Returns the command's exit status, and as much of its output as fits. */
static int shell(const char *command, char *output, size_t capacity) {
    FILE *pipe = popen(command, "re"); /* NOLINT(cert-env33-c): commands come from the suites' own tables */
    if (!pipe) die("cannot start a shell");
    output[fread(output, 1, capacity - 1, pipe)] = '\0';
    while (fgetc(pipe) != EOF) {
    }
    const int status = pclose(pipe);
    return WIFEXITED(status) ? WEXITSTATUS(status) : SHELL_SIGNAL_BASE + WTERMSIG(status);
}

static outcome outcome_of(int status) {
    switch (status) {
    case EXIT_SUCCESS: return MEASURED;
    case BENCH_EXIT_NOT_OFFERED: return NOT_OFFERED;
    case BENCH_EXIT_NOT_INSTALLED: return NOT_INSTALLED;
    case BENCH_EXIT_CUT_OFF: return CUT_OFF;
    default: return FAILED;
    }
}

static void set_affinity(const cpu_set_t *cpus) {
    if (sched_setaffinity(0, sizeof *cpus, cpus) != 0) die("cannot set the CPU affinity");
}

/* Confines this process, and so its children, to `count` CPUs. Returns those that it had. */
static cpu_set_t confine(unsigned count) {
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) != 0) die("cannot read the CPU affinity");
    cpu_set_t chosen = usable;
    for (size_t cpu = CPU_SETSIZE - 1; (unsigned)CPU_COUNT(&chosen) > count; cpu--) CPU_CLR(cpu, &chosen);
    set_affinity(&chosen);
    return usable;
}

static bool is_installed(const bench_contender *contender) {
    char command[1024];
    (void)snprintf(command, sizeof command, "{ command -v %.*s && %s; } 2>&1",
                   (int)strcspn(contender->command, " "), contender->command,
                   contender->probe ? contender->probe : "true");
    char ignored[1];
    return shell(command, ignored, sizeof ignored) == EXIT_SUCCESS;
}

run launch(const bench_contender *contender, const bench_row *row, unsigned cpus) {
    run result = {.outcome = NOT_INSTALLED};
    if (!is_installed(contender)) return result;
    char command[2048];
    (void)snprintf(command, sizeof command, "exec timeout --kill-after=5 %u %s %s </dev/null",
                   row->cut_off ? row->cut_off : DEFAULT_CUT_OFF_SECONDS, contender->command, row->workload);
    const cpu_set_t usable = confine(row->cpus ? row->cpus : cpus);
    const int64_t start = bench_now();
    result.outcome = outcome_of(shell(command, result.output, sizeof result.output));
    result.seconds = (double)(bench_now() - start) / BENCH_SECOND;
    set_affinity(&usable);
    return result;
}

bool run_figure(const run *self, const char *figure, double *value) {
    const size_t length = strlen(figure);
    for (const char *at = self->output; *at; at += strspn(at, "\n")) {
        if (strncmp(at, figure, length) == 0 && at[length] == ' ') {
            char *end = NULL;
            *value = strtod(at + length, &end);
            return end != at + length && isfinite(*value);
        }
        at += strcspn(at, "\n");
    }
    return false;
}
