#include "os/thread.h"

#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A fault that is blocked kills the process without running the host's handler, so those stay open. */
static void list_asynchronous_signals(sigset_t *signals) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
    sigfillset(signals);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(signals, faults[i]);
}

bool thread_start(thread_handle *thread, size_t stack_size, void *(*main)(void *), void *arg) {
    const size_t least = (size_t)PTHREAD_STACK_MIN; /* 128 KiB on aarch64. */
    if (stack_size < least) stack_size = least;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;

    sigset_t blocked;
    list_asynchronous_signals(&blocked);
    const bool started = pthread_attr_setstacksize(&attributes, stack_size) == 0 &&
                         pthread_attr_setsigmask_np(&attributes, &blocked) == 0 &&
                         pthread_create(thread, &attributes, main, arg) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void thread_join(thread_handle thread) {
    pthread_join(thread, NULL);
}

void thread_set_name(const char *prefix, const char *suffix) {
    char name[16];
    snprintf(name, sizeof name, "%.*s%s", (int)(sizeof name - 1 - strlen(suffix)), prefix, suffix);
    pthread_setname_np(pthread_self(), name);
}

/* Linux keeps a nice value for each thread, and takes "this process" to mean the calling one. */
void thread_give_way(int nice) {
    enum {
        FULL_RANGE = 39
    };
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + (nice < FULL_RANGE ? nice : FULL_RANGE));
}

/* Since Linux 6.12 a waking thread preempts one with a longer slice, and any thread may shorten its own.
 * Earlier kernels ignore the field. glibc wraps these two calls only from 2.41. */
void thread_wake_promptly(void) {
    enum {
        SHORTEST_SLICE_NS = 100000
    };
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } scheduling = {0};
    if (syscall(SYS_sched_getattr, 0, &scheduling, sizeof scheduling, 0) != 0) return;
    if (scheduling.policy != SCHED_OTHER) return;
    scheduling.runtime = SHORTEST_SLICE_NS;
    syscall(SYS_sched_setattr, 0, &scheduling, 0);
}

const char *thread_stack_end(void) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return NULL;
    void *end = NULL;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &end, &size);
    pthread_attr_destroy(&attributes);
    return end;
}

static pthread_key_t exit_key; /* These two are set at load, then only read. */
static bool have_exit_key;

/* The value under the key is the function to call. */
static void call_cleanup(void *value) {
    void (*cleanup)(void) = NULL;
    memcpy(&cleanup, &value, sizeof cleanup);
    cleanup();
}

AT_LOAD static void create_exit_key(void) {
    have_exit_key = pthread_key_create(&exit_key, call_cleanup) == 0;
}

bool thread_at_exit(void (*cleanup)(void)) {
    void *value = NULL;
    memcpy(&value, &cleanup, sizeof value);
    return have_exit_key && pthread_setspecific(exit_key, value) == 0;
}

void process_at_fork(void (*reset)(void)) {
    pthread_atfork(NULL, NULL, reset);
}
