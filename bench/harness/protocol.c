/* The contender's side of its exchange with the runner: parameters in, figures and exit status out. */
#include "exit_codes.h"
#include "harness.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NULL-terminated; written once, before the workload starts. */
static char **parameters;

static _Noreturn void leave(int status) {
    (void)fflush(stdout);
    _Exit(status); /* workers may still be running, so skip the peers' destructors */
}

void bench_fail(const char *expectation) {
    (void)fprintf(stderr, "benchmark failed: expected %s\n", expectation);
    leave(EXIT_FAILURE);
}

void bench_not_offered(void) {
    leave(BENCH_EXIT_NOT_OFFERED);
}

void bench_keep_pace(int64_t start, size_t turns) {
    if (turns % 1024 != 0) return;
    const int64_t spent = bench_now() - start;
    if (spent > 500 * BENCH_MS && spent > (int64_t)turns * 10 * BENCH_US) leave(BENCH_EXIT_CUT_OFF);
}

int bench_main(int argc, char **argv, const bench_workload *workloads, size_t count) {
    parameters = argv + 1;
    int name = 1;
    while (name < argc && strchr(argv[name], '=')) name++;
    bench_require(name < argc, "a workload's name among the key=value parameters");
    for (size_t i = 0; i < count; i++) {
        if (strcmp(workloads[i].name, argv[name]) != 0) continue;
        workloads[i].run();
        return EXIT_SUCCESS;
    }
    return BENCH_EXIT_NOT_OFFERED;
}

/* The last one wins. */
static const char *value_of(const char *key) {
    const char *value = NULL;
    const size_t length = strlen(key);
    for (char **parameter = parameters; *parameter; parameter++)
        if (strncmp(*parameter, key, length) == 0 && (*parameter)[length] == '=')
            value = *parameter + length + 1;
    return value;
}

size_t bench_param(const char *key, size_t fallback) {
    const char *text = value_of(key);
    if (!text) return fallback;
    char *end = NULL;
    const long value = strtol(text, &end, 10);
    bench_require(end != text && *end == '\0' && value >= 0, "a count after '='");
    return (size_t)value;
}

bool bench_param_is(const char *key, const char *value) {
    const char *text = value_of(key);
    return text && strcmp(text, value) == 0;
}

unsigned bench_workers(void) {
    cpu_set_t usable;
    bench_require(sched_getaffinity(0, sizeof usable, &usable) == 0, "to read the CPU affinity");
    const size_t cpus = (size_t)CPU_COUNT(&usable);
    return (unsigned)bench_param("workers", cpus < 2 ? 2 : cpus);
}

void bench_report(const char *figure, double value) {
    printf("%s %.9g\n", figure, value);
}

void bench_report_each(int64_t start, size_t count) {
    bench_report("ns", (double)(bench_now() - start) / (double)count);
}

static int compare_samples(const void *left, const void *right) {
    const int64_t a = *(const int64_t *)left;
    const int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

double bench_median(int64_t *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare_samples);
    const int64_t median = samples[count / 2];
    return (double)median;
}

void bench_report_latency(int64_t *samples, size_t count) {
    bench_report("p50", bench_median(samples, count) / BENCH_US);
    const int64_t tail = samples[count * 99 / 100];
    bench_report("p99", (double)tail / BENCH_US);
    bench_report("max", (double)samples[count - 1] / BENCH_US);
}
