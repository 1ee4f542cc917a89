/* Clocks and the memory gauge. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * BENCH_SECOND + now.tv_nsec;
}

int64_t bench_now(void) {
    return read_clock(CLOCK_MONOTONIC);
}

int64_t bench_process_cpu_time(void) {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void bench_sleep_until(int64_t time) {
    const struct timespec until = {.tv_sec = time / BENCH_SECOND, .tv_nsec = time % BENCH_SECOND};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

size_t bench_resident_bytes(void) {
    char line[128];
    FILE *statm = fopen("/proc/self/statm", "re");
    bench_require(statm && fgets(line, sizeof line, statm), "to read /proc/self/statm");
    (void)fclose(statm);
    char *resident = NULL;
    (void)strtoul(line, &resident, 10); /* the first field is the virtual size */
    return strtoul(resident, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}
