#include "support/trail.h"

#include <stdatomic.h>
#include <string.h>

#include "support/require.h"

static char trail[4096];
static atomic_size_t length;

void trail_add(const char *text) {
    size_t at = atomic_fetch_add(&length, strlen(text));
    REQUIRE(at + strlen(text) < sizeof trail);
    while (*text) trail[at++] = *text++;
}

const char *trail_take(void) {
    trail[atomic_exchange(&length, 0)] = '\0';
    return trail;
}

void mark_call(void *text) {
    trail_add(text);
}

int job_mark(void *text, void **result) {
    (void)result;
    trail_add(text);
    return 0;
}
