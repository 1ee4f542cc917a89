#include "pages_spy.h"

#include <stddef.h>

void *real_pages_map(size_t size) __asm__("__real_pages_map");
void *spied_pages_map(size_t size) __asm__("__wrap_pages_map");
void real_pages_unmap(void *pages, size_t size) __asm__("__real_pages_unmap");
void spied_pages_unmap(void *pages, size_t size) __asm__("__wrap_pages_unmap");

struct pages_spy pages_spy;

void *spied_pages_map(size_t size) {
    void *const pages = pages_spy.refusing ? NULL : real_pages_map(size);
    if (!pages) {
        pages_spy.refusals++;
        return NULL;
    }
    pages_spy.mappings++;
    pages_spy.bytes += size;
    return pages;
}

void spied_pages_unmap(void *pages, size_t size) {
    pages_spy.bytes -= size;
    real_pages_unmap(pages, size);
}
