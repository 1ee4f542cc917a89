/* Small huge pages, so that a few dozen records fill one of the pool's chunks. */
#ifndef PRECEDO_TEST_SEAM_PAGES_H
#define PRECEDO_TEST_SEAM_PAGES_H

#include "lib/os/pages.h"

#undef HUGE_PAGE
#define HUGE_PAGE ((size_t)64 << 10)

#endif
