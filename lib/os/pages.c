#include "os/pages.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

void *pages_map(size_t size) {
    const size_t slack = size % HUGE_PAGE == 0 ? HUGE_PAGE : 0;
    char *const mapped = mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return NULL;
    if (!slack) return mapped;

    const size_t lead = -(uintptr_t)mapped % HUGE_PAGE;
    if (lead) munmap(mapped, lead);
    munmap(mapped + lead + size, slack - lead);
    return mapped + lead;
}

void pages_expect_use(void *pages, size_t size) {
    madvise(pages, size, MADV_HUGEPAGE);
}

/* Kernels before 5.14 refuse this, and the pages then come one at a time as usual. */
void pages_fault_in(void *start, size_t size) {
    const size_t lead = (uintptr_t)start % (size_t)getpagesize();
    madvise((char *)start - lead, lead + size, MADV_POPULATE_WRITE);
}

void pages_unmap(void *pages, size_t size) {
    munmap(pages, size);
}
