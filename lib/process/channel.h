/* The shared memory through which one worker and its child take turns to pass frames.
 *
 * Once it is mapped neither side needs a descriptor, so a handler may print, or close or reuse
 * any it likes. */
#ifndef PRECEDO_PROCESS_CHANNEL_H
#define PRECEDO_PROCESS_CHANNEL_H

#include "os/atomic.h"
#include "os/clock.h"
#include "process/frame.h"

enum side {
    SIDE_CHILD, /* Has the first turn, to say hello. */
    SIDE_HOST
};

enum {
    /* Large frames cross in pieces, so a child costs the same memory whatever it has carried. */
    WINDOW_SIZE = 256 << 10
};

/* A wild pointer in the child can reach all of this, so the host checks whatever it reads. */
struct mailbox {
    /* The side that owns `piece_size` and `window`. The swap that passes it on publishes them, and every
     * field below, to the ACQUIRE that sees it. */
    shared_u32 turn;
    /* Each side sleeps on its own word. It swaps that to true and then looks at the turn, while the other
     * swaps the turn and then looks at the word, all SEQ_CST: one of them sees the other. */
    shared_u32 asleep[2];
    shared_u32 piece_size;
    /* The host counts this up to an odd number to ask the running call to stop, and on to an even one before
     * the next call. Waking it also asks for `progress`. It carries no data. */
    shared_u32 stops;
    /* The host resets these before a call. The child sets them: whether the handler has been entered, and
     * its progress in millionths. They carry no other data. */
    shared_u32 entered;
    shared_u32 progress;
    /* Set by the host before the child exists. */
    int32_t worker_index;
    /* Starts in the same cache line, so that a small frame crosses with the turn. */
    unsigned char window[WINDOW_SIZE];
};

/* One side's end, for the one thread that talks through it. */
struct channel {
    struct mailbox *mailbox;
    enum side side;
    /* NULL, or asked before each sleep. It may bring `*wake_at` forward, or return false to give up. */
    bool (*keep_waiting)(struct channel *channel, instant *wake_at);
    instant last_wait;
    instant no_polling_until;
};

/* Makes the host's end. Returns a descriptor to hand to the child and close, or -1 with errno set. */
int channel_create(struct channel *channel);

bool is_channel(int descriptor);

/* Makes the child's end and closes `descriptor`. False, and nothing changes, if that is not a channel. */
bool channel_attach(struct channel *channel, int descriptor);

void channel_close(struct channel *channel);

/* Needs the turn, and leaves it with the other side. False if `keep_waiting` gave up. */
bool channel_send(struct channel *channel, const struct frame_parts *frame);

/* A whole frame brings the turn with it. Partial means that `keep_waiting` gave up. */
enum frame_progress channel_receive(struct channel *channel, struct frame_reader *reader);

/* Has this end ask `keep_waiting` again, which then sees all that the caller did before. For any thread. */
void channel_rouse(const struct channel *channel);

#endif
