#include "process/command.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Copies `first`, and the list `rest` if there is one, to a list in a single allocation. */
static char **copy_strings(const char *first, const char *const *rest) {
    size_t count = 1;
    size_t bytes = strlen(first) + 1;
    for (; rest && rest[count - 1]; count++) bytes += strlen(rest[count - 1]) + 1;

    char **const list = malloc((count + 1) * sizeof *list + bytes);
    if (!list) return NULL;
    char *next = (char *)(list + count + 1);
    for (size_t i = 0; i < count; i++) {
        list[i] = next;
        next = stpcpy(next, i == 0 ? first : rest[i - 1]) + 1;
    }
    list[count] = NULL;
    return list;
}

int command_init(struct command *command, const char *program, const char *const *arguments) {
    char host[sizeof HOST_VARIABLE "=-2147483648"];
    snprintf(host, sizeof host, HOST_VARIABLE "=%d", getpid());
    *command = (struct command){.is_this_program = !program,
                                .argv = copy_strings(program ? program : program_invocation_name, arguments),
                                .environment = copy_strings(host, (const char *const *)environ),
                                .directory = -1};
    if (!command->argv || !command->environment) return ENOMEM;
    command->directory = open(".", O_PATH | O_CLOEXEC);
    /* A directory that the host may not enter can still be inherited. */
    return command->directory >= 0 || errno == EACCES ? 0 : errno;
}

void command_free(struct command *command) {
    free(command->argv);
    free(command->environment);
    if (command->directory >= 0) close(command->directory);
}

static int arrange_descriptors(posix_spawn_file_actions_t *actions, int directory, int channel) {
    int error = directory < 0 ? 0 : posix_spawn_file_actions_addfchdir_np(actions, directory);
    if (!error) error = posix_spawn_file_actions_adddup2(actions, channel, CHANNEL_DESCRIPTOR);
    if (!error) error = posix_spawn_file_actions_addclosefrom_np(actions, CHANNEL_DESCRIPTOR + 1);
    if (!error) error = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    return error;
}

/* A process group of its own keeps the terminal's Ctrl-C for the host to handle, and lets whatever the child
 * starts be killed with it. */
static void arrange_signals(posix_spawnattr_t *attributes) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTTOU); /* Or under `stty tostop` its first print would freeze it. */
    posix_spawnattr_setsigmask(attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
}

int command_spawn(const struct command *command, int channel, pid_t *child) {
    /* This link leads to the running program even after an upgrade has replaced its file. */
    const char *const program = command->is_this_program ? "/proc/self/exe" : command->argv[0];
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_init(&attributes); /* In glibc these two only clear memory. */
    posix_spawn_file_actions_init(&actions);

    arrange_signals(&attributes);
    int error = arrange_descriptors(&actions, command->directory, channel);
    if (!error)
        error = posix_spawnp(child, program, &actions, &attributes, command->argv, command->environment);

    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}
