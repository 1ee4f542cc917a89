#include "cluster/handlers.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/trail.h"

struct gate gates[3];
struct counter lingering;
struct counter stopped;
static struct counter gate_runs;

static long number_in(const void *input) {
    return strtol(input, NULL, 10);
}

static int echo(void *context, const void *input, size_t size, precedo_bytes **output) {
    (void)context;
    *output = precedo_bytes_create(input, size);
    return 0;
}

/* Most handlers need only their text, and come through here. */
struct simple {
    int (*run)(const char *text, precedo_bytes **output);
};

static int run_simple(void *context, const void *input, size_t size, precedo_bytes **output) {
    (void)size;
    return ((const struct simple *)context)->run(input, output);
}

static int mark(const char *text, precedo_bytes **output) {
    (void)output;
    trail_add(text);
    return 0;
}

static int gate(const char *text, precedo_bytes **output) {
    *output = precedo_bytes_format("run %u", counter_add(&gate_runs));
    gate_pass(&gates[number_in(text)]);
    return 0;
}

static int linger(const char *text, precedo_bytes **output) {
    (void)text;
    precedo_set_progress(0.25);
    counter_add(&lingering);
    precedo_sleep(PRECEDO_FOREVER);
    counter_add(&stopped);
    *output = precedo_bytes_format("stopped");
    return 0;
}

static int fail(const char *text, precedo_bytes **output) {
    *output = precedo_bytes_format("partial");
    return precedo_fail(7, "%s", text);
}

static int succeed(const char *text, precedo_bytes **output) {
    *output = precedo_bytes_format("%u", precedo_attempt());
    return precedo_attempt() < number_in(text) ? precedo_fail(1, "attempt %u", precedo_attempt()) : 0;
}

static int worker(const char *text, precedo_bytes **output) {
    (void)text;
    *output = precedo_bytes_format("%d", precedo_worker_index());
    return 0;
}

static int fill(const char *text, precedo_bytes **output) {
    *output = precedo_bytes_create(NULL, (size_t)number_in(text));
    memset((*output)->data, 'x', (*output)->size);
    return 0;
}

static int square(const char *text, precedo_bytes **output) {
    const long number = number_in(text);
    precedo_sleep(PRECEDO_MS(number % 100 == 0 ? 100 : 3));
    *output = precedo_bytes_format("%ld", number * number);
    return 0;
}

static int die(const char *text, precedo_bytes **output) {
    (void)text;
    (void)output;
    return kill(getpid(), SIGKILL);
}

static int hang(const char *text, precedo_bytes **output) {
    (void)text;
    (void)output;
    for (;;) pause();
    return 0;
}

static int pid(const char *text, precedo_bytes **output) {
    (void)text;
    *output = precedo_bytes_format("%d", getpid());
    return 0;
}

#define SIMPLE(name)                                                                                         \
    {                                                                                                        \
#name, run_simple, &(struct simple) {                                                                \
            name                                                                                             \
        }                                                                                                    \
    }

const precedo_handler test_handlers[] = {
    {"echo", echo, NULL}, SIMPLE(mark),   SIMPLE(gate), SIMPLE(linger), SIMPLE(fail),
    SIMPLE(succeed),      SIMPLE(worker), SIMPLE(fill), SIMPLE(square), SIMPLE(die),
    SIMPLE(hang),         SIMPLE(pid),    {0},
};
