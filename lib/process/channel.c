#include "process/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/futex.h"

/* The seals keep a child from shrinking the memory under its host, and tell it from any other file. */
#define SEALS (F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL)

static bool map_mailbox(struct channel *channel, int descriptor, enum side side) {
    void *const memory =
        mmap(NULL, sizeof(struct mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (memory == MAP_FAILED) return false;
    madvise(memory, sizeof(struct mailbox), MADV_DONTFORK); /* A forked copy of either side has no say. */
    *channel = (struct channel){.mailbox = memory, .side = side};
    return true;
}

int channel_create(struct channel *channel) {
    const int descriptor = memfd_create("precedo", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (descriptor < 0) return -1;
    if (ftruncate(descriptor, sizeof(struct mailbox)) == 0 && fcntl(descriptor, F_ADD_SEALS, SEALS) == 0 &&
        map_mailbox(channel, descriptor, SIDE_HOST))
        return descriptor;
    const int error = errno;
    close(descriptor);
    errno = error;
    return -1;
}

bool is_channel(int descriptor) {
    const int seals = fcntl(descriptor, F_GET_SEALS);
    return seals >= 0 && (seals & SEALS) == SEALS;
}

bool channel_attach(struct channel *channel, int descriptor) {
    if (!is_channel(descriptor) || !map_mailbox(channel, descriptor, SIDE_CHILD)) return false;
    close(descriptor);
    return true;
}

void channel_close(struct channel *channel) {
    munmap(channel->mailbox, sizeof *channel->mailbox);
    channel->mailbox = NULL;
}

static enum side other_side(const struct channel *channel) {
    return channel->side == SIDE_HOST ? SIDE_CHILD : SIDE_HOST;
}

/* Anything but the other side's number counts, so that a damaged word ends a wait. */
static bool has_turn(const struct channel *channel) {
    return u32_load(&channel->mailbox->turn, SEQ_CST) != other_side(channel);
}

static void pass_turn(const struct channel *channel) {
    shared_u32 *const asleep = &channel->mailbox->asleep[other_side(channel)];
    u32_swap(&channel->mailbox->turn, other_side(channel), SEQ_CST);
    if (u32_load(asleep, SEQ_CST) && u32_swap(asleep, false, SEQ_CST)) futex_wake_shared(asleep);
}

void channel_rouse(const struct channel *channel) {
    shared_u32 *const asleep = &channel->mailbox->asleep[channel->side];
    u32_swap(asleep, false, SEQ_CST);
    futex_wake_shared(asleep);
}

/* While turns follow each other closely, polling halves their cost. It yields rather than spins because a
 * worker and its child often share a core. But a yield to some busy thread loses a whole time slice, which a
 * sleeper would have cut short: so a lone call never polls, and each such loss stops polling for a while. */
static bool poll_for_turn(struct channel *channel) {
    enum {
        CLOSELY_NS = 200000,
        POLL_NS = 50000,
        LOST_SLICE_NS = 500000,
        REST_PER_LOSS = 8,
        LONGEST_REST_NS = 100000000
    };
    const instant start = clock_now();
    const bool worthwhile = start - channel->last_wait < CLOSELY_NS && start >= channel->no_polling_until;
    channel->last_wait = start;
    if (!worthwhile) return false;

    int64_t spent = 0;
    while (!has_turn(channel) && spent < POLL_NS) {
        sched_yield();
        spent = clock_now() - start;
    }
    if (spent > LOST_SLICE_NS) {
        const int64_t rest = spent * REST_PER_LOSS;
        channel->no_polling_until = start + spent + (rest < LONGEST_REST_NS ? rest : LONGEST_REST_NS);
    }
    return has_turn(channel);
}

static bool sleep_for_turn(struct channel *channel) {
    shared_u32 *const asleep = &channel->mailbox->asleep[channel->side];
    for (;;) {
        u32_swap(asleep, true, SEQ_CST);
        instant wake_at = NEVER;
        if (has_turn(channel) || (channel->keep_waiting && !channel->keep_waiting(channel, &wake_at))) break;
        futex_wait_shared(asleep, true, wake_at);
    }
    u32_store(asleep, false, RELAXED); /* Only spares the other side a system call. */
    return has_turn(channel);          /* A child may have answered just before it died. */
}

static bool await_turn(struct channel *channel) {
    return poll_for_turn(channel) || sleep_for_turn(channel);
}

bool channel_send(struct channel *channel, const struct frame_parts *frame) {
    struct mailbox *const mailbox = channel->mailbox;
    struct frame_writer writer = frame_writer_for(frame);
    do {
        u32_store(&mailbox->piece_size, (uint32_t)frame_write(&writer, mailbox->window, WINDOW_SIZE),
                  RELAXED);
        pass_turn(channel);
        if (frame_is_written(&writer)) return true;
    } while (await_turn(channel));
    return false;
}

enum frame_progress channel_receive(struct channel *channel, struct frame_reader *reader) {
    const struct mailbox *const mailbox = channel->mailbox;
    while (await_turn(channel)) {
        const uint32_t size = u32_load(&mailbox->piece_size, RELAXED);
        if (size > WINDOW_SIZE) {
            reader->fault = "a piece of it is larger than the channel";
            return FRAME_MALFORMED;
        }
        const enum frame_progress progress = frame_read(reader, mailbox->window, size);
        if (progress != FRAME_PARTIAL) return progress;
        pass_turn(channel);
    }
    return FRAME_PARTIAL;
}
