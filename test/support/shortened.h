/* Option structs as a program has them that was compiled when they were shorter. */
#ifndef PRECEDO_TEST_SHORTENED_H
#define PRECEDO_TEST_SHORTENED_H

#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/require.h"

/* A copy that ends where an unreadable page begins, so that reading further crashes. */
static inline void *at_end_of_memory(const void *bytes, size_t size) {
    const size_t page = (size_t)getpagesize();
    char *const pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    return memcpy(pages + page - size, bytes, size);
}

/* The size that the struct had when `last` was its last field, which is no wider than a pointer. */
#define SIZE_UP_TO(type, last) ((offsetof(type, last) / sizeof(void *) + 1) * sizeof(void *))

/* The two arguments of a _sized call. */
#define SHORTENED(type, last, ...)                                                                           \
    at_end_of_memory(&(type){__VA_ARGS__}, SIZE_UP_TO(type, last)), SIZE_UP_TO(type, last)

#endif
