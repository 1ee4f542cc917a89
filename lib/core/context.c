#include "core/context.h"

#include "os/thread.h"

THREAD_LOCAL struct context this_thread;

bool called_from(const precedo_executor *executor) {
    for (const struct frame *frame = this_thread.frame; frame; frame = frame->outer)
        if (frame->executor == executor) return true;
    return false;
}

bool called_for(const precedo_future *job) {
    for (const struct frame *frame = this_thread.frame; frame; frame = frame->outer)
        if (frame->job == job) return true;
    return false;
}

/* The child of a job that forks is no worker. */
static void forget_context(void) {
    this_thread = (struct context){0};
}

AT_LOAD static void forget_context_on_fork(void) {
    process_at_fork(forget_context);
}
