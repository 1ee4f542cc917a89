#include "process/frame_check.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "support/random.h"

static const unsigned from_a_child = FRAME_BIT(FRAME_HELLO) | FRAME_BIT(FRAME_REPLY);

static enum frame_progress plain_parse(const unsigned char *stream, size_t size) {
    struct frame_header header;
    if (size < sizeof header) return FRAME_PARTIAL;
    memcpy(&header, stream, sizeof header);
    if (header.magic != FRAME_MAGIC || (header.kind != FRAME_HELLO && header.kind != FRAME_REPLY) ||
        header.text_size > PRECEDO_MAX_PAYLOAD || header.payload_size > PRECEDO_MAX_PAYLOAD)
        return FRAME_MALFORMED;
    const size_t whole = sizeof header + header.text_size + header.payload_size;
    if (size == whole) return FRAME_WHOLE;
    return size < whole ? FRAME_PARTIAL : FRAME_MALFORMED;
}

static size_t piece_size(size_t left, struct random *dice) {
    const size_t wanted = 1 + (size_t)random_below(dice, random_one_in(dice, 2) ? 8 : 512);
    return wanted < left ? wanted : left;
}

static void check_part(const precedo_bytes *part, const unsigned char *expected, size_t size) {
    assert(part && part->size == size && memcmp(part->data, expected, size) == 0);
    assert(((const char *)part->data)[size] == '\0');
}

static void check_written_back(const struct frame_reader *reader, const unsigned char *stream,
                               struct random dice) {
    struct frame_writer writer =
        frame_writer_for(&(struct frame_parts){.kind = reader->header.kind,
                                               .code = reader->header.code,
                                               .attempt = reader->header.attempt,
                                               .text = reader->text->data,
                                               .payload = reader->payload->data,
                                               .payload_size = reader->payload->size});
    size_t done = 0;
    while (!frame_is_written(&writer)) {
        unsigned char piece[512];
        const size_t room = piece_size(sizeof piece, &dice);
        const size_t size = frame_write(&writer, piece, room);
        assert(size > 0 && size <= room && done + size <= reader->read);
        assert(memcmp(piece, stream + done, size) == 0);
        done += size;
    }
    assert(done == reader->read);
}

enum frame_progress check_stream(const unsigned char *stream, size_t size, unsigned seed) {
    struct random dice = {seed};
    struct frame_reader reader = {.kinds = from_a_child};
    if (random_one_in(&dice, 2)) reader.payload = precedo_bytes_create(NULL, random_below(&dice, 512));
    enum frame_progress progress = FRAME_PARTIAL;
    for (size_t fed = 0; fed < size && progress == FRAME_PARTIAL;) {
        const size_t next = piece_size(size - fed, &dice);
        unsigned char *const piece = malloc(next); /* Its own block, so that a sanitizer sees an overrun. */
        assert(piece);
        progress = frame_read(&reader, memcpy(piece, stream + fed, next), next);
        free(piece);
        fed += next;
        assert(progress == plain_parse(stream, fed));
        assert((progress == FRAME_MALFORMED) == (reader.fault != NULL));
    }
    if (progress == FRAME_WHOLE) {
        const unsigned char *const text = stream + sizeof reader.header;
        check_part(reader.text, text, reader.header.text_size);
        check_part(reader.payload, text + reader.header.text_size, reader.header.payload_size);
        if (strlen(reader.text->data) == reader.text->size) check_written_back(&reader, stream, dice);
    }
    frame_reader_free(&reader);
    return progress;
}
