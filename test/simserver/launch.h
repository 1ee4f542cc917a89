/* Starting the real simserver, and what it needs, on loopback. */
#ifndef PRECEDO_TEST_LAUNCH_H
#define PRECEDO_TEST_LAUNCH_H

#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

typedef enum mode {
    IN_THREADS,
    IN_PROCESSES,
    ON_A_NODE /* A front end, a node and a Redis server. */
} mode;

typedef struct program {
    pid_t pid;    /* 0 once it has been waited for. */
    FILE *output; /* Standard output and error. */
    uint16_t port;
} program;

/* What launch() started. Each test has a process, and so these, of its own. */
extern program server, node;
extern pid_t redis_pid;
extern char redis_url[64];

/* Starts simserver with these arguments, which the shell splits. */
program simserver_start(const char *format, ...) __attribute__((format(printf, 1, 2)));
void await_output(program *self, const char *text);
void await_listening(program *self);

/* Waits for it to end, and returns its exit code. */
int exit_code_of(program *self);

/* Starts a server with one ordinary worker, no urgent one and no grace, unless `arguments` says otherwise. */
void launch(mode where, const char *arguments);

/* Stops all of that, and requires clean exits. */
void stop_all(void);

#endif
