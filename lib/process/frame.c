#include "process/frame.h"

#include <string.h>

#include "os/pages.h"

static size_t payload_start(const struct frame_header *header) {
    return sizeof *header + header->text_size;
}

static size_t frame_size(const struct frame_header *header) {
    return payload_start(header) + header->payload_size;
}

/* Bytes that stand at `start` in the stream. */
struct stretch {
    size_t start;
    size_t size;
};

static struct stretch overlap(struct stretch a, struct stretch b) {
    const size_t start = a.start > b.start ? a.start : b.start;
    const size_t end = a.start + a.size < b.start + b.size ? a.start + a.size : b.start + b.size;
    return (struct stretch){start, start < end ? end - start : 0};
}

/* Copies whatever part of the stream the two have in common. */
static void copy_overlap(void *target, struct stretch to, const void *source, struct stretch from) {
    const struct stretch common = overlap(to, from);
    if (common.size == 0 || !source) return;
    memcpy((char *)target + (common.start - to.start), (const char *)source + (common.start - from.start),
           common.size);
}

static struct stretch header_stretch(void) {
    return (struct stretch){0, sizeof(struct frame_header)};
}

static struct stretch text_stretch(const struct frame_header *header) {
    return (struct stretch){sizeof *header, header->text_size};
}

static struct stretch payload_stretch(const struct frame_header *header) {
    return (struct stretch){payload_start(header), header->payload_size};
}

struct frame_writer frame_writer_for(const struct frame_parts *frame) {
    const size_t text_size = frame->text ? strnlen(frame->text, PRECEDO_MAX_PAYLOAD) : 0;
    return (struct frame_writer){.header = {.magic = FRAME_MAGIC,
                                            .kind = frame->kind,
                                            .code = frame->code,
                                            .attempt = frame->attempt,
                                            .text_size = (uint32_t)text_size,
                                            .payload_size = (uint32_t)frame->payload_size},
                                 .text = frame->text,
                                 .payload = frame->payload};
}

size_t frame_write(struct frame_writer *writer, void *piece, size_t room) {
    const struct frame_header *const header = &writer->header;
    const size_t left = frame_size(header) - writer->written;
    const struct stretch next = {writer->written, left < room ? left : room};
    copy_overlap(piece, next, header, header_stretch());
    copy_overlap(piece, next, writer->text, text_stretch(header));
    copy_overlap(piece, next, writer->payload, payload_stretch(header));
    writer->written += next.size;
    return next.size;
}

bool frame_is_written(const struct frame_writer *writer) {
    return writer->written == frame_size(&writer->header);
}

static const char *fault_in_header(const struct frame_header *header, unsigned kinds) {
    if (header->magic != FRAME_MAGIC) return "it is not in this release's format";
    if (header->kind > FRAME_GOODBYE || !(kinds & FRAME_BIT(header->kind))) return "its kind is out of place";
    if (header->text_size > PRECEDO_MAX_PAYLOAD) return "its text is over the limit";
    if (header->payload_size > PRECEDO_MAX_PAYLOAD) return "its payload is over the limit";
    return NULL;
}

static enum frame_progress refuse(struct frame_reader *reader, const char *fault) {
    reader->fault = fault;
    return FRAME_MALFORMED;
}

static void make_room_for_payload(struct frame_reader *reader) {
    const size_t size = reader->header.payload_size;
    reader->payload_is_fresh = !reader->payload || reader->payload->size < size;
    if (reader->payload_is_fresh) {
        precedo_bytes_free(reader->payload);
        reader->payload = precedo_bytes_create(NULL, size);
    } else {
        reader->payload->size = size;
        ((char *)reader->payload->data)[size] = '\0';
    }
}

/* Faults cost more than the copy does. They are taken a piece at a time, so a false
 * header commits nothing. */
static void read_payload(struct frame_reader *reader, const void *piece, struct stretch next) {
    enum {
        WORTH_A_SYSTEM_CALL = 64 << 10
    };
    const struct stretch payload = payload_stretch(&reader->header);
    const struct stretch part = overlap(payload, next);
    if (reader->payload_is_fresh && part.size >= WORTH_A_SYSTEM_CALL)
        pages_fault_in((char *)reader->payload->data + (part.start - payload.start), part.size);
    copy_overlap(reader->payload->data, payload, piece, next);
}

/* A part that there is no memory for is skipped, so that the two sides stay in step. */
enum frame_progress frame_read(struct frame_reader *reader, const void *piece, size_t size) {
    struct frame_header *const header = &reader->header;
    const struct stretch next = {reader->read, size};
    if (size == 0) return refuse(reader, "it has an empty piece");
    reader->read += size;

    if (next.start < sizeof *header) {
        copy_overlap(header, header_stretch(), piece, next);
        if (reader->read < sizeof *header) return FRAME_PARTIAL;
        const char *const fault = fault_in_header(header, reader->kinds);
        if (fault) return refuse(reader, fault);
        reader->text = precedo_bytes_create(NULL, header->text_size);
        make_room_for_payload(reader);
    }
    if (reader->read > frame_size(header)) return refuse(reader, "it is longer than its header says");
    if (reader->text) copy_overlap(reader->text->data, text_stretch(header), piece, next);
    if (reader->payload) read_payload(reader, piece, next);
    return reader->read == frame_size(header) ? FRAME_WHOLE : FRAME_PARTIAL;
}

void frame_reader_free(struct frame_reader *reader) {
    precedo_bytes_free(reader->text);
    precedo_bytes_free(reader->payload);
}
