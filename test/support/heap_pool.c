/* Takes the place of base/pool.c when linked ahead of the library, so that each record is an allocation of
 * its own: one that can be made to fail, and whose lifetime a sanitizer sees. Not for tests that fork with
 * records in use. */
#include "base/pool.h"

#include <stdlib.h>
#include <string.h>

#include "os/atomic.h"
#include "support/require.h"

void *pool_alloc(enum pool_kind kind, size_t size) {
    (void)kind;
    REQUIRE(size > 0 && size <= POOL_MAX_SIZE);
    void *record = NULL;
    return posix_memalign(&record, CACHE_LINE, size) == 0 ? memset(record, 0xa5, size) : NULL;
}

void pool_free(void *record) {
    free(record);
}

void pool_flush(void) {}

bool pool_is_inherited(const void *record) {
    (void)record;
    return false;
}
