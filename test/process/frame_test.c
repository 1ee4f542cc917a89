#include <criterion/criterion.h>
#include <string.h>

#include "process/frame_check.h"
#include "support/random.h"

enum {
    LONGEST_PART = 600,
    LONGEST_STREAM = sizeof(struct frame_header) + 3 * (size_t)LONGEST_PART
};

static struct random dice;

static size_t below(size_t bound) {
    return random_below(&dice, (uint32_t)bound);
}

static size_t write_random_frame(unsigned char *stream) {
    char text[LONGEST_PART] = {0};
    unsigned char payload[LONGEST_PART];
    for (size_t i = below(2) * below(LONGEST_PART); i-- > 0;) text[i] = (char)(1 + below(127));
    for (size_t i = 0; i < sizeof payload; i++) payload[i] = (unsigned char)below(256);
    const struct frame_parts frame = {.kind = below(2) ? FRAME_HELLO : FRAME_REPLY,
                                      .code = (int)random_next(&dice),
                                      .text = text,
                                      .payload = payload,
                                      .payload_size = below(2) * below(LONGEST_PART)};
    struct frame_writer writer = frame_writer_for(&frame);
    return frame_write(&writer, stream, LONGEST_STREAM);
}

Test(frame, survives_any_split) {
    for (unsigned round = 0; round < 5000; round++) {
        unsigned char stream[LONGEST_STREAM];
        const size_t size = write_random_frame(stream);
        cr_assert_eq(check_stream(stream, size, round), FRAME_WHOLE);
    }
}

Test(frame, damage_is_judged_as_a_plain_parse_judges_it) {
    unsigned outcomes[FRAME_MALFORMED + 1] = {0};
    for (unsigned round = 0; round < 5000; round++) {
        unsigned char stream[LONGEST_STREAM] = {0};
        size_t size = write_random_frame(stream);
        if (below(2))
            stream[below(sizeof(struct frame_header))] ^= (unsigned char)(1U << below(8));
        else
            size = below(size + LONGEST_PART);
        outcomes[check_stream(stream, size, round)]++;
    }
    for (int outcome = 0; outcome <= FRAME_MALFORMED; outcome++) cr_assert_gt(outcomes[outcome], 100);
}

static void assert_refused(struct frame_header header, size_t size, const char *cause) {
    struct frame_reader reader = {.kinds = FRAME_BIT(FRAME_REPLY)};
    cr_assert_eq(frame_read(&reader, &header, size), FRAME_MALFORMED);
    cr_assert(strstr(reader.fault, cause), "%s", reader.fault);
    cr_assert(!reader.text && !reader.payload);
}

Test(frame, a_bad_header_is_refused_before_anything_is_allocated) {
    const uint32_t over = PRECEDO_MAX_PAYLOAD + 1;
    const size_t size = sizeof(struct frame_header);
    assert_refused((struct frame_header){FRAME_MAGIC + 1, FRAME_REPLY, 0, 0, 0, 0}, size, "format");
    assert_refused((struct frame_header){FRAME_MAGIC, FRAME_CALL, 0, 0, 0, 0}, size, "kind");
    assert_refused((struct frame_header){FRAME_MAGIC, 32 + FRAME_REPLY, 0, 0, 0, 0}, size, "kind");
    assert_refused((struct frame_header){FRAME_MAGIC, FRAME_REPLY, 0, 0, over, 0}, size, "text is over");
    assert_refused((struct frame_header){FRAME_MAGIC, FRAME_REPLY, 0, 0, 0, over}, size, "payload is over");
    assert_refused((struct frame_header){FRAME_MAGIC, FRAME_REPLY, 0, 0, 0, 0}, 0, "empty");
}
