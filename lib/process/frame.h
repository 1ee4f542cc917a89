/* The messages between a host and a child, as a stream of bytes: a header, a text and a payload.
 *
 * A child that has gone wrong may write anything, so the reader trusts nothing and looks at
 * each byte once. */
#ifndef PRECEDO_PROCESS_FRAME_H
#define PRECEDO_PROCESS_FRAME_H

#include <precedo/handler.h>

/* Change it with any change to the frames or to the mailbox. */
#define FRAME_MAGIC UINT32_C(0x50524331)

enum frame_kind {
    FRAME_HELLO = 1, /* From a new child. With a code, it cannot serve, and the text says why. */
    FRAME_CALL,      /* To the child. The text is the handler's name, and the payload its input. */
    FRAME_REPLY,     /* From the child. The text is the message, and the payload the output. */
    FRAME_GOODBYE    /* To the child, which exits. */
};

struct frame_header {
    uint32_t magic;
    uint32_t kind;
    int32_t code;
    uint32_t attempt;
    uint32_t text_size;
    uint32_t payload_size;
};

/* A frame to be sent. Neither the text nor the payload may be over PRECEDO_MAX_PAYLOAD. */
struct frame_parts {
    enum frame_kind kind;
    int code;
    unsigned attempt;
    const char *text; /* May be NULL. */
    const void *payload;
    size_t payload_size;
};

struct frame_writer {
    struct frame_header header;
    const char *text;
    const void *payload;
    size_t written;
};

struct frame_writer frame_writer_for(const struct frame_parts *frame);

/* Writes as much as there is room for, and returns how much that was. */
size_t frame_write(struct frame_writer *writer, void *piece, size_t room);

bool frame_is_written(const struct frame_writer *writer);

/* Starts as zero but for `kinds` and, if there is one to spare, an old `payload` to write over. Whoever takes
 * `text` or `payload` leaves NULL behind. */
struct frame_reader {
    unsigned kinds; /* The set of FRAME_BIT()s that may come. */
    size_t read;
    struct frame_header header;
    precedo_bytes *text; /* In a whole frame, these two are NULL only if there was no memory for them. */
    precedo_bytes *payload;
    bool payload_is_fresh;
    const char *fault; /* What is wrong with a malformed frame. */
};

#define FRAME_BIT(kind) (1U << (kind))

enum frame_progress {
    FRAME_PARTIAL,
    FRAME_WHOLE,
    FRAME_MALFORMED
};

/* Takes the next piece of a partial frame. A frame ends where a piece does. */
enum frame_progress frame_read(struct frame_reader *reader, const void *piece, size_t size);

void frame_reader_free(struct frame_reader *reader);

#endif
