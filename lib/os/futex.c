#include "os/futex.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static bool sleep_on(const shared_u32 *word, uint32_t expected, instant deadline, int scope) {
    if (deadline <= 0) return false;
    const int callers_errno = errno;
    /* The bitset form takes an absolute monotonic time, so a wait that a signal restarts does not grow. */
    const struct timespec until = {.tv_sec = deadline / 1000000000, .tv_nsec = deadline % 1000000000};
    const long failed = syscall(SYS_futex, word, FUTEX_WAIT_BITSET | scope, expected,
                                deadline == NEVER ? NULL : &until, NULL, FUTEX_BITSET_MATCH_ANY);
    const bool timed_out = failed && errno == ETIMEDOUT;
    errno = callers_errno;
    return !timed_out;
}

bool futex_wait(const shared_u32 *word, uint32_t expected, instant deadline) {
    return sleep_on(word, expected, deadline, FUTEX_PRIVATE_FLAG);
}

void futex_wait_briefly(const shared_u32 *word, uint32_t expected, int64_t span) {
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, &(struct timespec){.tv_nsec = span}, NULL, 0);
}

bool futex_wait_shared(const shared_u32 *word, uint32_t expected, instant deadline) {
    return sleep_on(word, expected, deadline, 0);
}

void futex_wake_shared(const shared_u32 *word) {
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

void futex_wake_one(const shared_u32 *word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

void futex_wake_all(const shared_u32 *word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}
