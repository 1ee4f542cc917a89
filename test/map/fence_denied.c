/* Stands in for a sandbox that denies membarrier. */
#include "support/require.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names. */
bool __wrap_fence_heavy(void);
bool __wrap_fence_heavy_is_allowed(void);

bool __wrap_fence_heavy(void) {
    require_failed(__FILE__, __LINE__, "the heavy fence was used although it is not allowed");
}

bool __wrap_fence_heavy_is_allowed(void) {
    return false;
}
/* NOLINTEND(bugprone-reserved-identifier) */
