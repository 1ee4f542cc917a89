/* os/bell.h, as a futex on the checking heap, where a leak or a use after closing shows. */
#include "os/bell.h"

#include "base/pool.h"
#include "os/futex.h"

static shared_u32 *bells[16];
static unsigned opened;

int bell_open(void) {
    const unsigned bell = opened++ % (sizeof bells / sizeof(shared_u32 *));
    bells[bell] = pool_alloc(POOL_ORDINARY, sizeof(shared_u32));
    u32_store(bells[bell], false, RELAXED);
    return (int)bell;
}

void bell_close(int bell) {
    pool_free(bells[bell]);
}

/* The kernel does both of these under the descriptor's lock, which orders them. */

void bell_ring(int bell) {
    u32_swap(bells[bell], true, ACQ_REL);
    futex_wake_all(bells[bell]);
}

void bell_silence(int bell) {
    u32_swap(bells[bell], false, ACQ_REL);
}

void bell_wait(int bell, instant deadline) {
    futex_wait(bells[bell], false, deadline);
}
