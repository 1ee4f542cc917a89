/* What must hold of the frame reader for any input. Both the seeded run and libFuzzer drive it. */
#ifndef TEST_PROCESS_FRAME_CHECK_H
#define TEST_PROCESS_FRAME_CHECK_H

#include <stddef.h>
#include <stdint.h>

#include "process/frame.h"

/* Feeds `stream` to a reader in pieces whose sizes `seed` picks, and aborts unless the reader agrees with a
 * plain parse of the whole. A whole frame must also be written back as the same bytes. */
enum frame_progress check_stream(const unsigned char *stream, size_t size, unsigned seed);

#endif
