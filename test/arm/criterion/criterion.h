/* The part of Criterion's interface that the core's tests use. Criterion itself starts each test by executing
 * the program again, which fails under qemu-user unless the host's kernel is set up for it. */
#ifndef PRECEDO_ARM_CRITERION_H
#define PRECEDO_ARM_CRITERION_H

#include <stdlib.h>
#include <string.h>

#include "support/require.h"

/* With no body, it holds the settings of a suite. */
struct test {
    const char *suite;
    const char *name;
    void (*body)(void);
    void (*init)(void);
    void (*fini)(void);
    unsigned timeout;
};

void add_test(struct test test);

#define TestSuite(suite_, ...)                                                                               \
    __attribute__((constructor)) static void add_##suite_(void) {                                            \
        add_test((struct test){.suite = #suite_, __VA_ARGS__});                                              \
    }                                                                                                        \
    struct test

#define Test(suite_, name_)                                                                                  \
    static void suite_##_##name_(void);                                                                      \
    __attribute__((constructor)) static void add_##suite_##_##name_(void) {                                  \
        add_test((struct test){.suite = #suite_, .name = #name_, .body = suite_##_##name_});                 \
    }                                                                                                        \
    static void suite_##_##name_(void)

#define cr_assert(condition, ...) REQUIRE(condition)
#define cr_assert_fail(...) require_failed(__FILE__, __LINE__, __VA_ARGS__)
#define cr_assert_not(condition) REQUIRE(!(condition))
#define cr_assert_null(pointer) REQUIRE((pointer) == NULL)
#define cr_assert_not_null(pointer) REQUIRE((pointer) != NULL)
#define cr_assert_eq(a, b, ...) REQUIRE((a) == (b))
#define cr_assert_neq(a, b, ...) REQUIRE((a) != (b))
#define cr_assert_lt(a, b, ...) REQUIRE((a) < (b))
#define cr_assert_leq(a, b, ...) REQUIRE((a) <= (b))
#define cr_assert_gt(a, b, ...) REQUIRE((a) > (b))
#define cr_assert_geq(a, b, ...) REQUIRE((a) >= (b))
#define cr_assert_str_eq(a, b) REQUIRE(strcmp(a, b) == 0)
#define cr_assert_arr_eq(a, b, size) REQUIRE(memcmp(a, b, size) == 0)
#define cr_expect_eq cr_assert_eq
#define cr_expect_null cr_assert_null
#define cr_expect_str_neq(a, b) REQUIRE(strcmp(a, b) != 0)

#endif
