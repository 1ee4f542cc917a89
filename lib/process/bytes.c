#include <precedo/handler.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct block {
    precedo_bytes bytes;
    _Alignas(max_align_t) char data[];
};

precedo_bytes *precedo_bytes_create(const void *data, size_t size) {
    if (size >= PTRDIFF_MAX - sizeof(struct block)) return NULL;
    struct block *const block = malloc(sizeof *block + size + 1);
    if (!block) return NULL;
    block->bytes = (precedo_bytes){.data = block->data, .size = size};
    if (data) memcpy(block->data, data, size);
    block->data[size] = '\0';
    return &block->bytes;
}

precedo_bytes *precedo_bytes_format(const char *format, ...) {
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(NULL, 0, format, values);
    va_end(values);

    precedo_bytes *const bytes = length < 0 ? NULL : precedo_bytes_create(NULL, (size_t)length);
    if (!bytes) return NULL;
    va_start(values, format);
    vsnprintf(bytes->data, bytes->size + 1, format, values);
    va_end(values);
    return bytes;
}

void precedo_bytes_free(void *bytes) {
    free(bytes);
}
