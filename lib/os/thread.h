/* Threads, and what the kernel knows about them. */
#ifndef PRECEDO_OS_THREAD_H
#define PRECEDO_OS_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#include "os/thread_local.h"

typedef pthread_t thread_handle;

/* Starts a thread that blocks asynchronous signals. */
bool thread_start(thread_handle *thread, size_t stack_size, void *(*main)(void *), void *arg);
void thread_join(thread_handle thread);

/* The rest act on the calling thread. */

/* The name is `prefix`, cut if need be, then `suffix`. */
void thread_set_name(const char *prefix, const char *suffix);

/* Raises its nice value. This cannot be undone, and threads that it starts inherit it. */
void thread_give_way(int nice);

/* Asks to be run as soon as it wakes, rather than when another thread's time slice ends. */
void thread_wake_promptly(void);

/* The lowest address of its stack, or NULL for lack of memory. */
const char *thread_stack_end(void);

/* Has `cleanup` run as it exits. The process has one such function: pass the same every time. */
bool thread_at_exit(void (*cleanup)(void));

/* Marks a function that runs as the library loads, ahead of the program's own constructors. */
#define AT_LOAD __attribute__((constructor(101)))

/* Has `reset` run in the child of every fork. */
void process_at_fork(void (*reset)(void));

#endif
