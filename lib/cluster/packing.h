/* Big-endian numbers and counted strings, as the server's `struct` library packs them.
 * Both directions remember a failure and carry on, so that a caller checks once, at the end. */
#ifndef PRECEDO_CLUSTER_PACKING_H
#define PRECEDO_CLUSTER_PACKING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
    const char *data;
    size_t size;
};

static inline struct span span_of(const char *text) {
    return (struct span){text, strlen(text)};
}

static inline bool span_equal(struct span left, struct span right) {
    return left.size == right.size && memcmp(left.data, right.data, left.size) == 0;
}

/* Zero is an empty one. */
struct packer {
    char *data;
    size_t size;
    size_t capacity;
    bool failed; /* Memory ran out. */
};

void pack_bytes(struct packer *packer, struct span bytes);
/* `width` is in bytes, here and below. */
void pack_number(struct packer *packer, size_t width, uint64_t value);
void pack_string(struct packer *packer, size_t width, struct span bytes);
/* Makes one counted string of all that is packed between these two. */
size_t pack_open(struct packer *packer, size_t width);
void pack_close(struct packer *packer, size_t width, size_t opened);
void packer_clear(struct packer *packer);

struct unpacker {
    struct span rest;
    bool failed; /* It was asked for more than it had, and has given zeros since. */
};

struct span unpack_bytes(struct unpacker *unpacker, size_t size);
uint64_t unpack_number(struct unpacker *unpacker, size_t width);
struct span unpack_string(struct unpacker *unpacker, size_t width);

#endif
