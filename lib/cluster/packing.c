#include "cluster/packing.h"

#include <stdlib.h>

static bool make_room(struct packer *packer, size_t size) {
    enum {
        LEAST_CAPACITY = 512
    };
    if (packer->failed) return false;
    if (packer->capacity - packer->size >= size) return true;
    const size_t capacity = 2 * packer->size + size + LEAST_CAPACITY;
    char *const data = realloc(packer->data, capacity);
    packer->failed = !data;
    if (!data) return false;
    packer->data = data;
    packer->capacity = capacity;
    return true;
}

static void write_number(char *bytes, size_t width, uint64_t value) {
    for (size_t i = width; i-- > 0; value >>= 8) bytes[i] = (char)(value & 0xff);
}

void pack_bytes(struct packer *packer, struct span bytes) {
    if (bytes.size == 0 || !make_room(packer, bytes.size)) return;
    memcpy(packer->data + packer->size, bytes.data, bytes.size);
    packer->size += bytes.size;
}

void pack_number(struct packer *packer, size_t width, uint64_t value) {
    if (!make_room(packer, width)) return;
    write_number(packer->data + packer->size, width, value);
    packer->size += width;
}

void pack_string(struct packer *packer, size_t width, struct span bytes) {
    pack_number(packer, width, bytes.size);
    pack_bytes(packer, bytes);
}

size_t pack_open(struct packer *packer, size_t width) {
    pack_number(packer, width, 0);
    return packer->size;
}

void pack_close(struct packer *packer, size_t width, size_t opened) {
    if (!packer->failed) write_number(packer->data + opened - width, width, packer->size - opened);
}

void packer_clear(struct packer *packer) {
    free(packer->data);
    *packer = (struct packer){0};
}

struct span unpack_bytes(struct unpacker *unpacker, size_t size) {
    if (size > unpacker->rest.size) {
        *unpacker = (struct unpacker){.rest = {"", 0}, .failed = true};
        return unpacker->rest;
    }
    const struct span bytes = {unpacker->rest.data, size};
    unpacker->rest = (struct span){bytes.data + size, unpacker->rest.size - size};
    return bytes;
}

uint64_t unpack_number(struct unpacker *unpacker, size_t width) {
    const struct span bytes = unpack_bytes(unpacker, width);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++) value = value << 8 | (unsigned char)bytes.data[i];
    return value;
}

struct span unpack_string(struct unpacker *unpacker, size_t width) {
    return unpack_bytes(unpacker, (size_t)unpack_number(unpacker, width));
}
