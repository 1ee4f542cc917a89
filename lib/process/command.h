/* How a child is started, and how it knows that it is one. */
#ifndef PRECEDO_PROCESS_COMMAND_H
#define PRECEDO_PROCESS_COMMAND_H

#include <stdbool.h>
#include <sys/types.h>

/* A child finds its host's process id in this variable, and its channel on this descriptor. */
#define HOST_VARIABLE "PRECEDO_HOST"
enum {
    CHANNEL_DESCRIPTOR = 3
};

/* For the thread that waits on each side. It is barely touched, but the program's thread-local data has to
 * fit in it. */
#define HELPER_STACK_SIZE ((size_t)8 << 20)

/* Taken once, so that replacements start as the first children did, and no worker races with `setenv`. */
struct command {
    bool is_this_program;
    char **argv;
    char **environment;
    int directory;
};

/* A NULL program is this one. Returns 0 or an errno value; free the command either way. */
int command_init(struct command *command, const char *program, const char *const *arguments);

void command_free(struct command *command);

/* The child takes its nice value and affinity from the calling thread, and dies when that thread does.
 * Returns 0 or an errno value. */
int command_spawn(const struct command *command, int channel, pid_t *child);

#endif
