/* Runs each test in a forked child. */
#include <stdio.h>
#include <unistd.h>

#include "criterion/criterion.h"
#include "support/support.h"

static struct test tests[512];
static size_t count;

void add_test(struct test test) {
    REQUIRE(count < COUNT_OF(tests));
    tests[count++] = test;
}

static struct test settings_of(const char *suite) {
    for (const struct test *test = tests; test < tests + count; test++)
        if (!test->body && strcmp(test->suite, suite) == 0) return *test;
    return (struct test){0};
}

static void run(void *arg) {
    const struct test *const test = arg;
    const struct test settings = settings_of(test->suite);
    alarm(settings.timeout);
    if (settings.init) settings.init();
    test->body();
    if (settings.fini) settings.fini();
}

int main(void) {
    unsigned tested = 0;
    unsigned failing = 0;
    for (struct test *test = tests; test < tests + count; test++) {
        if (!test->body) continue;
        tested++;
        if (passes_in_child(run, test)) continue;
        fprintf(stderr, "[FAIL] %s::%s\n", test->suite, test->name);
        failing++;
    }
    printf("Tested: %u | Failing: %u\n", tested, failing);
    return failing > 0;
}
