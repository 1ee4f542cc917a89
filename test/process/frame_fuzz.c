/* The libFuzzer target for the frame reader: `./dev fuzz`. */
#include "process/frame_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0) check_stream(data + 1, size - 1, data[0]);
    return 0;
}
