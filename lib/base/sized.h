/* Option structs from programs that were compiled against another release's headers. */
#ifndef PRECEDO_BASE_SIZED_H
#define PRECEDO_BASE_SIZED_H

#include <stdbool.h>
#include <stddef.h>

/* Fills `ours` from `theirs`, which may be NULL, with zero for the fields that it lacks.
 * False if it is longer and sets a field that this release does not know. */
bool sized_copy(void *ours, size_t our_size, const void *theirs, size_t their_size);

#endif
