#include <criterion/criterion.h>

#include "os/clock.h"
#include "support/support.h"

Test(clock, is_the_monotonic_one) {
    const precedo_duration before = time_now();
    const instant now = clock_now();
    cr_assert(before <= now && now <= time_now());
}

Test(clock, sums_never_overflow) {
    cr_assert_eq(instant_after(10, 5), 15);
    cr_assert_eq(instant_after(10, INT64_MIN), 10);
    cr_assert_eq(instant_after(10, NEVER - 11), NEVER - 1);
    cr_assert_eq(instant_after(10, NEVER - 1), NEVER);
    cr_assert_eq(instant_after(NEVER, NEVER), NEVER);
}

Test(clock, a_spent_timeout_is_in_the_past_and_a_huge_one_never_comes) {
    cr_assert_lt(deadline_after(0), clock_now());
    cr_assert_lt(deadline_after(INT64_MIN), clock_now());
    cr_assert_eq(deadline_after(NEVER), NEVER);
    cr_assert_eq(deadline_after(NEVER - 1), NEVER);
}
