#include "process/child.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool wait_for(pid_t pid, siginfo_t *death, int options) {
    while (waitid(P_PID, (id_t)pid, death, WEXITED | options) != 0)
        if (errno != EINTR) return false;
    return true;
}

/* The first wait fails if the host ignores SIGCHLD or reaps every child. The id may then be another's. */
static void *watch(void *arg) {
    struct child *const child = arg;
    thread_set_name("precedo", "-watch");
    const bool is_ours = wait_for(child->pid, &child->death, WNOWAIT);

    lock_acquire(&child->signalling);
    u32_store(&child->dead, true, RELEASE);
    lock_release(&child->signalling);
    if (is_ours) {
        siginfo_t again;
        kill(-child->pid, SIGKILL); /* Whatever it started and left behind. */
        wait_for(child->pid, &again, 0);
    }
    futex_wake_one(&child->dead);
    channel_rouse(&child->channel);
    return NULL;
}

static int spawn_watched(struct child *child, const struct command *command, int descriptor) {
    const int error = command_spawn(command, descriptor, &child->pid);
    if (error) return error;
    if (thread_start(&child->watcher, HELPER_STACK_SIZE, watch, child)) return 0;
    kill(child->pid, SIGKILL);
    wait_for(child->pid, &child->death, 0);
    return EAGAIN;
}

int child_start(struct child *child, const struct command *command, int worker_index) {
    *child = (struct child){0};
    const int descriptor = channel_create(&child->channel);
    if (descriptor < 0) return errno;
    child->channel.mailbox->worker_index = worker_index;
    const int error = spawn_watched(child, command, descriptor);
    close(descriptor);
    if (error) channel_close(&child->channel);
    return error;
}

void child_end(struct child *child, instant deadline) {
    while (!child_is_dead(child) && futex_wait(&child->dead, false, deadline)) {
    }
    lock_acquire(&child->signalling);
    if (!child_is_dead(child)) {
        kill(-child->pid, SIGKILL);
        kill(child->pid, SIGKILL); /* It may have left its group. */
    }
    lock_release(&child->signalling);
    thread_join(child->watcher);
    channel_close(&child->channel);
}

struct epitaph child_epitaph(const struct child *child) {
    struct epitaph epitaph;
    const int status = child->death.si_status;
    if (child->death.si_pid == 0)
        strcpy(epitaph.text, "died, and the host's own handling of SIGCHLD took the cause");
    else if (child->death.si_code == CLD_EXITED)
        snprintf(epitaph.text, sizeof epitaph.text, "exited with code %d", status);
    else if (!sigabbrev_np(status))
        snprintf(epitaph.text, sizeof epitaph.text, "was killed by signal %d", status);
    else
        snprintf(epitaph.text, sizeof epitaph.text, "was killed by SIG%s (%s)", sigabbrev_np(status),
                 status == SIGKILL ? "perhaps for lack of memory" : sigdescr_np(status));
    return epitaph;
}
