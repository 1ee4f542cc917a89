/* Short ways for a Criterion test to use one set of processes. Whatever goes wrong fails the test. */
#ifndef TEST_PROCESS_FIXTURE_H
#define TEST_PROCESS_FIXTURE_H

#include <criterion/criterion.h>
#include <string.h>
#include <sys/types.h>

#include "process/handlers.h"

extern precedo_processes *processes;

/* Creates `processes`. The defaults here are one worker and the test program. */
void start(precedo_processes_options options);

/* Destroys them, and checks that no child, alive or dead, is left. */
void finish(void);

precedo_call text_call(const char *handler, const char *input);
precedo_future *submit(const char *handler, const char *input, precedo_job job);

/* These wait for the future and release it. */
long number_from(precedo_future *future, precedo_status expected);
void assert_output(precedo_future *future, precedo_status expected, const char *text);
void assert_failure(precedo_future *future, int code, const char *part_of_message);

/* Runs a call that answers with a number. */
long ask(const char *handler, const char *input);

precedo_future *once_under_way(precedo_future *future);

/* Waits until nothing, not even a zombie, has this id. */
void await_gone(pid_t pid);

void assert_no_children(void);

#endif
