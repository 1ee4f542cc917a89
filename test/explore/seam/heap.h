/* All the memory that the library asks for: from malloc, from the pool and from the kernel. None is used
 * twice in a schedule, so a use after free, a second free, an overrun or a leak cannot hide. */
#ifndef PRECEDO_TEST_HEAP_H
#define PRECEDO_TEST_HEAP_H

#include <stddef.h>

void heap_reset(void);

/* Fails the schedule if these bytes are the heap's, and not in a live block. */
void heap_check(const void *address, size_t size);

/* Fails it if anything is left but what the library keeps by design. */
void heap_check_leaks(void);

/* How many of the real pool's chunks are mapped. */
size_t heap_chunks(void);

#endif
