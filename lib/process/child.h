/* One child process, as its host sees it: from the spawn to the cause of death.
 *
 * A small thread waits for each child, so that a death is noticed and reaped at once, even that of an idle
 * child, with no signal handler and no descriptor. */
#ifndef PRECEDO_PROCESS_CHILD_H
#define PRECEDO_PROCESS_CHILD_H

#include <signal.h>

#include "base/lock.h"
#include "os/thread.h"
#include "process/channel.h"
#include "process/command.h"

/* All calls are for the worker that started the child. */
struct child {
    struct channel channel;
    pid_t pid;
    thread_handle watcher;
    /* Held to signal the child and to mark it dead, which comes before the reaping that frees its id. */
    struct lock signalling;
    shared_u32 dead; /* Set by the watcher, with a RELEASE that pairs with child_is_dead(). */
    siginfo_t death; /* The watcher's until it has been joined. Zero if the host reaped the child itself. */
};

/* Returns 0 or an errno value. The child's death will rouse the channel. */
int child_start(struct child *child, const struct command *command, int worker_index);

/* Whether it has been started and not yet ended. */
static inline bool child_exists(const struct child *child) {
    return child->channel.mailbox;
}

static inline bool child_is_dead(const struct child *child) {
    return u32_load(&child->dead, ACQUIRE);
}

/* Kills it if it is still alive at `deadline`, and frees all that it held. */
void child_end(struct child *child, instant deadline);

/* After child_end(): words that follow "the child", such as "exited with code 3". */
struct epitaph {
    char text[96];
};
struct epitaph child_epitaph(const struct child *child);

#endif
