#include "base/sized.h"

#include <string.h>

bool sized_copy(void *ours, size_t our_size, const void *theirs, size_t their_size) {
    if (!theirs || their_size < our_size) memset(ours, 0, our_size);
    if (!theirs) return true;
    memcpy(ours, theirs, their_size < our_size ? their_size : our_size);
    for (size_t i = our_size; i < their_size; i++)
        if (((const char *)theirs)[i] != 0) return false;
    return true;
}
