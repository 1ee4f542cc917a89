#include "engine/report.h"

#include <errno.h>
#include <execinfo.h>
#include <link.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/scheduler.h"

enum {
    MAX_FRAMES = 32,
    FRAMES_SHOWN = 6
};

bool report_narrates;
static const char *scenario_name;
static const struct schedule_taken *schedule;

/* Source lines */

static int note_load_address(struct dl_phdr_info *program, size_t size, void *address) {
    (void)size;
    *(uintptr_t *)address = program->dlpi_addr;
    return 1;
}

static bool is_worth_showing(const char *path) {
    return (strstr(path, "/lib/") && !strstr(path, "/lib/os/") && !strstr(path, "/usr/")) ||
           strstr(path, "/explore/scenario");
}

static void print_source_of(const void *const *return_addresses, int count) {
    uintptr_t load_address = 0;
    dl_iterate_phdr(note_load_address, &load_address);
    char command[64 + 20 * MAX_FRAMES];
    int length = sprintf(command, "addr2line -f -i -e /proc/%d/exe", getpid());
    for (int i = 0; i < count; i++)
        length +=
            sprintf(command + length, " %zx", (size_t)((uintptr_t)return_addresses[i] - load_address - 1));

    FILE *const lines = popen(command, "r"); // NOLINT(cert-env33-c): the command holds only numbers.
    if (!lines) return;
    char function[256];
    char path[1024];
    for (int shown = 0; fscanf(lines, "%255s %1023[^\n]", function, path) == 2;) {
        if (!is_worth_showing(path) || shown++ >= FRAMES_SHOWN) continue;
        const char *const file = strrchr(path, '/') + 1;
        printf("          %s (%.*s)\n", function, (int)strcspn(file, " "), file);
    }
    pclose(lines);
}

static void print_stack(void) {
    void *frames[MAX_FRAMES];
    print_source_of((const void *const *)frames, backtrace(frames, MAX_FRAMES));
}

void report_code(const char *what, const void *code) {
    if (!report_narrates || !code) return;
    printf("        %s:\n", what);
    print_source_of(&code, 1);
}

void report_move(unsigned point, unsigned thread, bool could_go_on, struct move move) {
    if (move.kind == MOVE_RUN && move.thread == thread) return;
    printf("%6u  thread %u ", point, thread);
    if (move.kind == MOVE_WAKE)
        printf("wakes thread %u\n", move.thread);
    else if (move.kind == MOVE_CLOCK)
        printf("carries on as thread %u times out\n", move.thread);
    else if (move.kind == MOVE_RUN)
        printf("%s; thread %u runs\n", could_go_on ? "is PREEMPTED" : "waits or ends", move.thread);
    else
        printf("%s; thread %u %s\n", could_go_on ? "is PREEMPTED" : "waits or ends", move.thread,
               move.kind == MOVE_TIME_OUT ? "times out" : "wakes spuriously");
    print_stack();
}

/* Failing */

void machine_fail(const char *format, ...) {
    printf("FAILED %s: ", scenario_name);
    va_list values;
    va_start(values, format);
    vprintf(format, values);
    va_end(values);
    putchar('\n');
    if (report_narrates) {
        printf("        in thread %u:\n", scheduler_current_thread());
        print_stack();
    } else {
        printf("  replay: %s --replay ", program_invocation_name);
        schedule_print(schedule, stdout);
        printf(" %s\n", scenario_name);
    }
    fflush(stdout);
    _exit(EXIT_FOUND_BUG);
}

void report_misfit(void) {
    printf("The schedule does not fit this build of %s.\n", scenario_name);
    fflush(stdout);
    _exit(EXIT_BAD_USE);
}

/* These signals come from the scenario's own instructions, never from inside stdio. */
static void report_crash(int signal) {
    machine_fail("%s", signal == SIGABRT ? "an assertion failed" : strsignal(signal));
}

void report_begin(const char *scenario, const struct schedule_taken *schedule_in_use) {
    scenario_name = scenario;
    schedule = schedule_in_use;
    static char signal_stack[256 << 10];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    static const int crashes[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        sigaction(crashes[i], &(struct sigaction){.sa_handler = report_crash, .sa_flags = SA_ONSTACK}, NULL);
}
