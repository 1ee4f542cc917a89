#include <criterion/criterion.h>
#include <string.h>

#include "../os/pages_spy.h"
#include "base/pool.h"
#include "os/atomic.h"
#include "os/pages.h"
#include "support/support.h"

enum {
    BURST = 200000,
    SLOTS = 4096
};

static void *records[BURST];

TestSuite(pool, .timeout = 60);

static precedo_status allocate(void *count) {
    for (uintptr_t i = 0; i < (uintptr_t)count; i++) {
        records[i] = pool_alloc(POOL_ORDINARY, CACHE_LINE);
        REQUIRE(records[i]);
    }
    return PRECEDO_OK;
}

static void on_a_new_thread(caller_fn *call, uintptr_t count) {
    struct caller caller;
    caller_start(&caller, call, (void *)count);
    caller_join(&caller);
}

Test(pool, a_record_costs_little_more_than_its_size) {
    allocate((void *)BURST);
    cr_assert_leq(pages_spy.bytes, (size_t)BURST * (CACHE_LINE + 2) + HUGE_PAGE);
}

Test(pool, a_burst_goes_back_in_whatever_order_it_is_freed) {
    on_a_new_thread(allocate, BURST);
    struct random random = {1};
    for (uint32_t left = BURST; left > 0; left--) {
        void **const chosen = &records[random_below(&random, left)];
        pool_free(*chosen);
        *chosen = records[left - 1];
    }
    pool_flush();
    cr_assert_eq(pages_spy.bytes, HUGE_PAGE);
}

Test(pool, threads_that_come_and_go_leave_nothing_claimed) {
    for (int round = 0; round < 600; round++) {
        on_a_new_thread(allocate, 1);
        pool_free(records[0]);
    }
    cr_assert_eq(pages_spy.mappings, 1);
}

Test(pool, a_few_survivors_do_not_keep_their_neighbours_from_reuse) {
    for (int round = 0; round < 1000; round++) {
        allocate((void *)500);
        for (size_t i = 1; i < 500; i++) pool_free(records[i]);
    }
    cr_assert_eq(pages_spy.mappings, 1);
}

Test(pool, use_that_rises_and_falls_does_not_map_each_time) {
    for (int round = 0; round < 20; round++) {
        allocate((void *)20000);
        for (size_t i = 0; i < 20000; i++) pool_free(records[i]);
    }
    cr_assert_eq(pages_spy.mappings, 1);
}

Test(pool, no_memory_gives_null_and_does_no_harm) {
    pages_spy.refusing = true;
    cr_assert_null(pool_alloc(POOL_URGENT, 1));
    pages_spy.refusing = false;
    cr_assert_not_null(pool_alloc(POOL_URGENT, 1));

    pages_spy.refusing = true;
    void *record = NULL;
    size_t count = 0;
    while ((record = pool_alloc(POOL_URGENT, 1))) records[count++] = record;
    cr_assert_gt(count, HUGE_PAGE / CACHE_LINE * 9 / 10);
    while (count > 0) pool_free(records[--count]);
    pool_flush();
    cr_assert_not_null(pool_alloc(POOL_URGENT, 1));
}

static _Atomic(unsigned char *) slots[SLOTS];

/* A record holds its size in lines, then one byte repeated: another owner's writes would show. */
static unsigned char *make_record(struct random *random) {
    const size_t size = 1 + random_below(random, POOL_MAX_SIZE);
    unsigned char *const record = pool_alloc(random_one_in(random, 4) ? POOL_URGENT : POOL_ORDINARY, size);
    REQUIRE(record && (uintptr_t)record % CACHE_LINE == 0);
    const size_t lines = (size + CACHE_LINE - 1) / CACHE_LINE;
    memset(record, (int)random_below(random, 256), lines * CACHE_LINE);
    record[0] = (unsigned char)lines;
    return record;
}

static void check_and_free(unsigned char *record) {
    if (!record) return;
    REQUIRE(memcmp(record + 1, record + 2, (size_t)record[0] * CACHE_LINE - 2) == 0);
    pool_free(record);
}

static precedo_status trade_records(void *seed) {
    struct random random = {(uintptr_t)seed};
    for (int i = 0; i < 100000; i++)
        check_and_free(atomic_exchange(&slots[random_below(&random, SLOTS)], make_record(&random)));
    return PRECEDO_OK;
}

Test(pool, records_of_every_size_pass_between_threads_intact) {
    struct caller traders[4];
    for (uintptr_t i = 0; i < COUNT_OF(traders); i++) caller_start(&traders[i], trade_records, (void *)i);
    for (size_t i = 0; i < COUNT_OF(traders); i++) caller_join(&traders[i]);
    for (size_t i = 0; i < SLOTS; i++) check_and_free(slots[i]);
    const size_t pools = 2 * POOL_MAX_SIZE / CACHE_LINE;
    cr_assert_eq(pages_spy.bytes, pools * HUGE_PAGE);
}

static void tell_old_records_from_new(void *inherited) {
    REQUIRE(pool_is_inherited(inherited));
    void *const own = pool_alloc(POOL_ORDINARY, 1);
    REQUIRE(own && !pool_is_inherited(own));
    pool_free(own);
}

Test(pool, a_forked_child_knows_what_it_inherited) {
    void *const record = pool_alloc(POOL_ORDINARY, 1);
    cr_assert(passes_in_child(tell_old_records_from_new, record));
    cr_assert_not(pool_is_inherited(record));
}
