/* Memory straight from the kernel, so that freeing it really gives it back. */
#ifndef PRECEDO_OS_PAGES_H
#define PRECEDO_OS_PAGES_H

#include <stddef.h>

#define HUGE_PAGE ((size_t)2 << 20)

/* Zeroed memory, or NULL. A multiple of HUGE_PAGE is aligned to HUGE_PAGE. */
void *pages_map(size_t size);

/* Says that all of it will be used soon, so that it may as well be faulted in by the huge page. */
void pages_expect_use(void *pages, size_t size);

/* Faults in, with one call, the pages of any memory that is about to be written. Only a hint. */
void pages_fault_in(void *start, size_t size);

void pages_unmap(void *pages, size_t size);

#endif
