#include <criterion/criterion.h>
#include <errno.h>

#include "os/futex.h"
#include "support/support.h"

TestSuite(atomic, .timeout = 60);

Test(atomic, updates_return_the_old_value) {
    shared_u32 narrow = {5};
    cr_assert_eq(u32_add(&narrow, (uint32_t)-2, ACQ_REL), 5);
    cr_assert_eq(u32_swap(&narrow, 9, SEQ_CST), 3);
    cr_assert_eq(u32_load(&narrow, ACQUIRE), 9);

    shared_u64 wide = {UINT32_MAX};
    cr_assert_eq(u64_add(&wide, 1, RELAXED), UINT32_MAX);
    cr_assert_eq(u64_swap(&wide, 2, RELEASE), UINT64_C(1) << 32);
    cr_assert_eq(u64_load(&wide, RELAXED), 2);
}

Test(atomic, a_failed_cas_says_what_it_saw) {
    shared_u64 wide = {7};
    uint64_t expected = 6;
    cr_assert_not(u64_cas(&wide, &expected, 8, ACQ_REL));
    cr_assert_eq(expected, 7);
    cr_assert(u64_cas(&wide, &expected, 8, ACQ_REL));
    cr_assert_eq(expected, 7);
    cr_assert_eq(u64_load(&wide, RELAXED), 8);

    shared_ptr pointer = {&wide};
    void *seen = NULL;
    cr_assert_not(ptr_cas(&pointer, &seen, NULL, RELEASE));
    cr_assert_eq(seen, &wide);
    cr_assert(ptr_cas(&pointer, &seen, NULL, RELEASE));
    cr_assert_null(ptr_load(&pointer, ACQUIRE));
}

Test(atomic, a_wait_on_a_changed_word_returns_at_once) {
    const shared_u32 word = {1};
    errno = EDOM;
    cr_assert(futex_wait(&word, 0, NEVER));
    cr_assert_eq(errno, EDOM);
}

Test(atomic, a_wait_ends_at_its_deadline) {
    const shared_u32 word = {1};
    cr_assert_not(futex_wait(&word, 1, 0));
    const instant deadline = deadline_after(PRECEDO_MS(2));
    while (futex_wait(&word, 1, deadline)) continue;
    cr_assert_geq(clock_now(), deadline);
}

static precedo_status wait_for_low_half(void *word) {
    while ((uint32_t)u64_load(word, ACQUIRE) == 1) futex_wait(futex_low_half(word), 1, NEVER);
    return PRECEDO_OK;
}

Test(atomic, a_wide_word_is_waited_on_by_its_low_half) {
    shared_u64 word = {UINT64_C(7) << 32 | 1};
    struct caller waiters[3];
    for (size_t i = 0; i < COUNT_OF(waiters); i++)
        caller_start_blocked(&waiters[i], wait_for_low_half, &word);
    u64_add(&word, 1, RELEASE);
    futex_wake_all(futex_low_half(&word));
    for (size_t i = 0; i < COUNT_OF(waiters); i++) cr_assert_eq(caller_join(&waiters[i]), PRECEDO_OK);
}
