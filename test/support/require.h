/* Checks that abort, for where Criterion's cannot go: other threads, forked children and plain programs. */
#ifndef PRECEDO_TEST_REQUIRE_H
#define PRECEDO_TEST_REQUIRE_H

#include <precedo/base.h>

/* How long a test waits for something that must happen. Only a failing test ever takes this long. */
#define PATIENCE PRECEDO_SECONDS(30)

#define REQUIRE(condition) ((condition) ? (void)0 : require_failed(__FILE__, __LINE__, "%s", #condition))
#define REQUIRE_STATUS(call, expected) require_status(__FILE__, __LINE__, #call, call, expected)
#define REQUIRE_OK(call) REQUIRE_STATUS(call, PRECEDO_OK)

/* Polls, for a state that no gate can announce. */
#define AWAIT(condition)                                                                                     \
    for (precedo_duration waited_ = 0; !(condition);) await_again(__FILE__, __LINE__, #condition, &waited_)

_Noreturn void require_failed(const char *file, int line, const char *format, ...) PRECEDO_PRINTF(3, 4);
void require_status(const char *file, int line, const char *call, precedo_status actual,
                    precedo_status expected);
void await_again(const char *file, int line, const char *condition, precedo_duration *waited);

#endif
