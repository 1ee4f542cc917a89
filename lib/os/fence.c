#include "os/fence.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/atomic.h"
#include "os/thread.h"

static shared_u32 allowed; /* RELAXED: it is a forecast, and fence_heavy has the last word. */

static bool membarrier(int command) {
    const int callers_errno = errno;
    const bool worked = syscall(SYS_membarrier, command, 0, 0) == 0;
    errno = callers_errno;
    return worked;
}

bool fence_heavy(void) {
    const bool worked = membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED);
    if (!worked) u32_store(&allowed, false, RELAXED);
    return worked;
}

bool fence_heavy_is_allowed(void) {
    return u32_load(&allowed, RELAXED);
}

/* This is immediate while the process has one thread, and takes milliseconds afterwards. */
AT_LOAD static void register_with_kernel(void) {
    u32_store(&allowed, membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED), RELAXED);
}
