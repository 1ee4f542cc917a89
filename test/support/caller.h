/* Making a call from another thread, or from a forked child. */
#ifndef PRECEDO_TEST_CALLER_H
#define PRECEDO_TEST_CALLER_H

#include <precedo/base.h>
#include <pthread.h>
#include <stdatomic.h>

typedef precedo_status caller_fn(void *arg);

struct caller {
    pthread_t thread;
    caller_fn *call;
    void *arg;
    precedo_status status; /* The thread's, until it is joined. */
    atomic_int thread_id;
    atomic_bool returned;
};

void caller_start(struct caller *caller, caller_fn *call, void *arg);

/* Also waits until the thread sleeps in the kernel, and aborts if the call returns instead. */
void caller_start_blocked(struct caller *caller, caller_fn *call, void *arg);

/* What the call returned. */
precedo_status caller_join(struct caller *caller);

precedo_status call_get(void *future);
precedo_status call_wait_idle(void *executor);
precedo_status call_destroy(void *executor);

/* Runs `body` in a forked child, which checks with REQUIRE, and says whether it came to the end. */
bool passes_in_child(void (*body)(void *arg), void *arg);

#endif
