/* Stands between the library and os/pages.h, by way of the linker's --wrap. */
#ifndef PRECEDO_TEST_PAGES_SPY_H
#define PRECEDO_TEST_PAGES_SPY_H

#include <stdatomic.h>

extern struct pages_spy {
    atomic_bool refusing;
    atomic_size_t refusals;
    atomic_size_t mappings; /* Ever made. */
    atomic_size_t bytes;    /* Mapped now. */
} pages_spy;

#endif
