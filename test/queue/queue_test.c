#include <criterion/criterion.h>

#include "../os/pages_spy.h"
#include "queue/queue.h"

enum {
    MANY = 200000
};

static struct queue queue;
static struct queue_item items[MANY];

TestSuite(queue, .timeout = 60);

static void push_range(int first, int end, int priorities) {
    for (int i = first; i < end; i++) {
        items[i].priority = i % priorities;
        queue_push(&queue, &items[i]);
    }
}

static void pop_range(int first, int end) {
    for (int i = first; i < end; i++) {
        if (queue_front(&queue) != &items[i]) cr_assert_fail("item %d is not at the front", i);
        queue_remove(&queue, &items[i]);
    }
}

Test(queue, ticket_zero_goes_ahead_of_equals_only) {
    push_range(0, 1, MANY);
    items[1].priority = items[2].priority = 1;
    queue_push(&queue, &items[2]);
    queue_insert(&queue, &items[1], 0);
    pop_range(0, 3);
}

Test(queue, few_priorities_need_next_to_no_memory) {
    push_range(0, MANY, 100);
    cr_assert_lt(pages_spy.bytes, MANY);
}

Test(queue, tables_shrink_as_it_drains) {
    push_range(0, MANY, MANY);
    const size_t peak = pages_spy.bytes;
    pop_range(0, MANY - 10);
    cr_assert_lt(pages_spy.bytes, peak / 8);
    pop_range(MANY - 10, MANY);
}

Test(queue, shrinking_without_memory_waits_for_a_better_time) {
    push_range(0, MANY, MANY);
    const size_t peak = pages_spy.bytes;
    pages_spy.refusing = true;
    pop_range(0, MANY - 10);
    cr_assert_eq(pages_spy.bytes, peak);
    pages_spy.refusing = false;
    pop_range(MANY - 10, MANY);
    cr_assert_lt(pages_spy.bytes, peak / 8);
}

Test(queue, a_long_backlog_without_memory_stays_in_order) {
    pages_spy.refusing = true;
    cr_assert_not(queue_reserve(&queue));
    push_range(0, MANY / 2, 1);
    pages_spy.refusing = false;
    cr_assert(queue_reserve(&queue));
    push_range(MANY / 2, MANY, 1);
    pop_range(0, MANY);
}

Test(queue, a_ticket_outlives_a_trim) {
    push_range(0, 1, 1);
    const uint64_t ticket = queue_front_rank(&queue).ticket;
    pop_range(0, 1);
    queue_trim(&queue);
    cr_assert_eq(pages_spy.bytes, 0);
    push_range(1, 3, 1);
    queue_insert(&queue, &items[0], ticket);
    pop_range(0, 3);
}

Test(queue, pushing_ahead_puts_the_newest_of_equals_first) {
    enum {
        PRIORITIES = 3,
        EACH = 1000
    };
    for (int i = 0; i < PRIORITIES * EACH; i++) {
        items[i].priority = i % PRIORITIES;
        queue_push_ahead(&queue, &items[i]);
    }
    for (int priority = 0; priority < PRIORITIES; priority++)
        for (int i = (EACH - 1) * PRIORITIES + priority; i >= 0; i -= PRIORITIES) pop_range(i, i + 1);
    cr_assert_eq(queue.count, 0);
}
