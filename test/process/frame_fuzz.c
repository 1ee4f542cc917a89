/* The libFuzzer target for the frame reader: `./dev fuzz`. */
#include "process/frame_check.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
precedo_bytes *__real_precedo_bytes_create(const void *data, size_t size);
precedo_bytes *__wrap_precedo_bytes_create(const void *data, size_t size);

/* A sanitizer takes milliseconds over each gigabyte that a header claims. Refusing those is far quicker, and
 * exercises the reader without memory. */
precedo_bytes *__wrap_precedo_bytes_create(const void *data, size_t size) {
    return size > 1 << 16 ? NULL : __real_precedo_bytes_create(data, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0) check_stream(data + 1, size - 1, data[0]);
    return 0;
}
