#include "support/probes.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "support/require.h"

precedo_duration time_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * PRECEDO_SECONDS(1) + now.tv_nsec;
}

precedo_duration time_since(precedo_duration start) {
    return time_now() - start;
}

void let_pass(precedo_duration duration) {
    struct timespec left = {duration / PRECEDO_SECONDS(1), duration % PRECEDO_SECONDS(1)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
}

void confine_to_one_cpu(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
}

struct status_file {
    char text[4096];
};

/* What follows "key" in a thread's status; empty if the thread is gone. It allocates nothing, as a thread
 * that waited for malloc's lock would look asleep. */
static const char *read_status(struct status_file *file, int thread_id, const char *key) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/status", thread_id);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return "";
    const ssize_t size = read(descriptor, file->text, sizeof file->text - 1);
    close(descriptor);
    file->text[size > 0 ? size : 0] = '\0';
    const char *const found = strstr(file->text, key);
    return found ? found + strlen(key) : "";
}

static long read_number(int thread_id, const char *key) {
    struct status_file file;
    const char *const text = read_status(&file, thread_id, key);
    REQUIRE(*text);
    return strtol(text, NULL, 10);
}

size_t resident_bytes(void) {
    return (size_t)read_number(gettid(), "\nVmRSS:") * 1024;
}

unsigned thread_count(void) {
    return (unsigned)read_number(gettid(), "\nThreads:");
}

unsigned threads_named(const char *prefix, int *ids, unsigned capacity) {
    DIR *const tasks = opendir("/proc/self/task");
    REQUIRE(tasks);
    unsigned count = 0;
    for (const struct dirent *task; (task = readdir(tasks));) {
        const int id = (int)strtol(task->d_name, NULL, 10);
        struct status_file file;
        if (id == 0 || strncmp(read_status(&file, id, "Name:\t"), prefix, strlen(prefix)) != 0) continue;
        if (count < capacity) ids[count] = id;
        count++;
    }
    closedir(tasks);
    return count;
}

bool thread_is_asleep(int thread_id) {
    struct status_file file;
    return *read_status(&file, thread_id, "\nState:\t") == 'S';
}

long thread_sleeps(int thread_id) {
    return read_number(thread_id, "\nvoluntary_ctxt_switches:");
}
