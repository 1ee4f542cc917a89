/* The child's side: from its first instruction to its exit. */
#include "process/serve.h"

#include <errno.h>
#include <precedo/current.h>
#include <precedo/process.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "os/futex.h"
#include "os/thread.h"
#include "process/channel.h"
#include "process/command.h"
#include "process/stand_in.h"

static pid_t host;            /* Set at load. 0 unless this is a child. */
static bool serving;          /* Set before any handler runs. */
static shared_u32 was_called; /* RELAXED: it carries no data. */

/* False if the parent is not the host, or is so no longer. */
static bool tie_to_host(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return getppid() == host;
}

/* At load, so that a child which never reaches precedo_child_main() dies with its host too. What it starts
 * meanwhile inherits the variable and the channel, but does not lead the process group. */
AT_LOAD static void find_host(void) {
    const char *const id = getenv(HOST_VARIABLE);
    host = id ? (pid_t)strtol(id, NULL, 10) : 0;
    if (host && getpgrp() == getpid() && is_channel(CHANNEL_DESCRIPTOR) && !tie_to_host()) raise(SIGKILL);
}

bool child_main_was_called(void) {
    return u32_load(&was_called, RELAXED);
}

bool is_stray_child(void) {
    return host && !serving;
}

/* The child's second thread, which the host wakes to stop a call or to learn its progress.
 *
 * A handler that changes its user or group undoes the tie. glibc passes such a change to the other threads by
 * a signal, which ends a wait if that has a deadline, so this thread can tie the process again. */
static void *listen_to_host(void *arg) {
    struct mailbox *const mailbox = arg;
    thread_set_name("precedo", "-listen");
    while (tie_to_host()) {
        const uint32_t seen = u32_load(&mailbox->stops, RELAXED);
        stand_in_catch_up();
        futex_wait_shared(&mailbox->stops, seen, NEVER - 1);
    }
    raise(SIGKILL);
    return NULL;
}

static int answer(const precedo_handler *handlers, const struct frame_reader *request,
                  precedo_bytes **output) {
    if (!request->text || !request->payload)
        return precedo_fail(ENOMEM, "the child has no memory for the input");
    const precedo_call call = {request->text->data, request->payload->data, request->payload->size};
    return precedo_handler_run(handlers, &call, output);
}

static void serve_call(struct channel *channel, const precedo_handler *handlers,
                       const struct frame_reader *request) {
    precedo_bytes *output = NULL;
    u32_store(&channel->mailbox->entered, true, RELAXED);
    stand_in_begin(request->header.attempt);
    const int code = answer(handlers, request, &output);
    char *const message = stand_in_end();
    fflush(stdout); /* Or a crash in some later call would lose what this one printed. */

    channel_send(channel, &(struct frame_parts){.kind = FRAME_REPLY,
                                                .code = code,
                                                .text = code ? message : NULL,
                                                .payload = output ? output->data : NULL,
                                                .payload_size = output ? output->size : 0});
    precedo_bytes_free(output);
    free(message);
}

/* Were a large input and its output both freed, malloc would give their pages back to the kernel after every
 * call. */
static precedo_bytes *take_spare(struct frame_reader *request) {
    enum {
        MOST_TO_KEEP = 16 << 20
    };
    precedo_bytes *const payload = request->payload;
    if (!payload || payload->size > MOST_TO_KEEP) return NULL;
    request->payload = NULL;
    return payload;
}

/* Returns the exit code. */
static int serve(struct channel *channel, const precedo_handler *handlers) {
    for (precedo_bytes *spare = NULL;;) {
        struct frame_reader request = {.kinds = FRAME_BIT(FRAME_CALL) | FRAME_BIT(FRAME_GOODBYE),
                                       .payload = spare};
        const bool whole = channel_receive(channel, &request) == FRAME_WHOLE;
        if (!whole || request.header.kind == FRAME_GOODBYE) {
            frame_reader_free(&request);
            return whole ? EXIT_SUCCESS : EXIT_FAILURE;
        }
        serve_call(channel, handlers, &request);
        spare = take_spare(&request);
        frame_reader_free(&request);
    }
}

static void exit_process(void *unused) {
    (void)unused;
    exit(EXIT_SUCCESS);
}

/* Code that was once a whole program may end with pthread_exit(), and the listener would outlive that. */
static bool exit_with_this_thread(void) {
    static pthread_key_t key;
    return pthread_key_create(&key, exit_process) == 0 && pthread_setspecific(key, &key) == 0;
}

/* Returns NULL, or what stands in the way. */
static const char *settle_in(struct mailbox *mailbox) {
    /* Again, as a change of user undoes it. */
    if (!tie_to_host()) return "it is not the host's own child; a wrapper must exec the program";
    serving = true;
    unsetenv(HOST_VARIABLE);
    thread_set_name(program_invocation_short_name, ""); /* Rather than "exe". */

    if (!exit_with_this_thread()) return "it has no thread-specific key to spare";
    thread_handle listener;
    stand_in_init(mailbox);
    return thread_start(&listener, HELPER_STACK_SIZE, listen_to_host, mailbox) ? NULL
                                                                               : "it cannot start a thread";
}

void precedo_child_main(const precedo_handler *handlers) {
    u32_store(&was_called, true, RELAXED);
    struct channel channel;
    if (!is_stray_child() || !channel_attach(&channel, CHANNEL_DESCRIPTOR)) return;

    const char *const obstacle = settle_in(channel.mailbox);
    channel_send(&channel,
                 &(struct frame_parts){.kind = FRAME_HELLO, .code = obstacle != NULL, .text = obstacle});
    exit(obstacle ? EXIT_FAILURE : serve(&channel, handlers));
}
