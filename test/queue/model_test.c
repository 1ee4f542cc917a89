/* Random operations on the queue and on a sorted array, which must agree after each. */
#include <criterion/criterion.h>
#include <limits.h>
#include <string.h>

#include "../os/pages_spy.h"
#include "queue/queue.h"
#include "support/support.h"

struct entry {
    struct queue_item item;
    uint64_t order;  /* Its place among its equals in the model. */
    uint64_t ticket; /* What the queue called that place when it was at the front. */
};

struct recipe {
    uint32_t priorities;  /* How many different ones; 0 for any int. */
    uint32_t peak;        /* The queue fills to this, and empties, twice. */
    uint32_t outage_odds; /* Memory comes or goes once in this many steps; 0 for never. */
    uint32_t batch;       /* Now and then up to this many arrive in one chain. */
    bool own_tickets;
};

enum {
    MAX_ENTRIES = 20000,
    MAX_BATCH = 6000,
    MAX_SET_ASIDE = 8
};

static struct recipe recipe;
static struct random dice;
static struct queue queue;
static struct entry *sorted[MAX_ENTRIES + MAX_BATCH + MAX_SET_ASIDE];
static uint32_t count;
static struct entry *set_aside[MAX_SET_ASIDE];
static uint32_t set_aside_count;
static uint64_t last_order;

TestSuite(model, .timeout = 60);

static uint32_t model_count_before(int64_t priority, uint64_t order) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        const struct entry *const entry = sorted[middle];
        if (entry->item.priority < priority || (entry->item.priority == priority && entry->order < order))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void model_insert(struct entry *entry) {
    const uint32_t at = model_count_before(entry->item.priority, entry->order);
    memmove(&sorted[at + 1], &sorted[at], (count++ - at) * sizeof(struct entry *));
    sorted[at] = entry;
}

static struct entry *remove_from_both(uint32_t at) {
    struct entry *const entry = sorted[at];
    memmove(&sorted[at], &sorted[at + 1], (--count - at) * sizeof(struct entry *));
    queue_remove(&queue, &entry->item);
    REQUIRE(entry->item.place >= QUEUE_OUTSIDE);
    return entry;
}

static int any_priority(void) {
    static const int extremes[] = {INT_MIN, INT_MAX, INT_MIN + 1, INT_MAX - 1};
    if (recipe.priorities) return (int)random_below(&dice, recipe.priorities) - (int)recipe.priorities / 2;
    if (random_one_in(&dice, 50)) return extremes[random_below(&dice, COUNT_OF(extremes))];
    return (int)random_next(&dice);
}

static struct entry *make_entry(void) {
    struct entry *const entry = malloc(sizeof *entry);
    REQUIRE(entry);
    *entry = (struct entry){.item.priority = any_priority(), .order = ++last_order};
    return entry;
}

static void add_batch(void) {
    const uint32_t size = random_below(&dice, recipe.batch);
    struct link *chain = NULL;
    struct link **end = &chain;
    for (uint32_t i = 0; i < size; i++) {
        struct entry *const entry = make_entry();
        model_insert(entry);
        *end = &entry->item.link;
        end = &entry->item.link.next;
    }
    queue_push_all(&queue, chain, size);
}

static void add(void) {
    struct entry *const entry = make_entry();
    if (recipe.own_tickets) {
        entry->order = random_next(&dice);
        queue_insert(&queue, &entry->item, entry->order);
    } else {
        queue_push(&queue, &entry->item);
    }
    model_insert(entry);
}

static void set_front_aside(void) {
    sorted[0]->ticket = queue_front_rank(&queue).ticket;
    set_aside[set_aside_count++] = remove_from_both(0);
}

static void put_one_back(void) {
    struct entry **const chosen = &set_aside[random_below(&dice, set_aside_count)];
    queue_insert(&queue, &(*chosen)->item, (*chosen)->ticket);
    model_insert(*chosen);
    *chosen = set_aside[--set_aside_count];
}

static void compare_counts(void) {
    const uint32_t at = random_below(&dice, count);
    REQUIRE(queue_count_ahead(&queue, &sorted[at]->item) == at);

    const int64_t bound = (int64_t)any_priority() + random_below(&dice, 2);
    const size_t below = model_count_before(bound, 0);
    REQUIRE(queue_count_below(&queue, bound, SIZE_MAX) == below);
    const size_t enough = random_below(&dice, 300);
    const size_t rough = queue_count_below(&queue, bound, enough);
    REQUIRE(below <= enough ? rough == below : enough < rough && rough <= below);
}

static void compare(void) {
    REQUIRE(queue.count == count);
    if (count == 0) return;
    REQUIRE(queue_front(&queue) == &sorted[0]->item);
    REQUIRE(queue_front_rank(&queue).priority == sorted[0]->item.priority);
    if (random_one_in(&dice, 1 + count / 32)) compare_counts();
}

static void step(bool filling) {
    if (recipe.outage_odds && random_one_in(&dice, recipe.outage_odds))
        pages_spy.refusing = !pages_spy.refusing;
    const uint32_t roll = random_below(&dice, 100);
    if (roll < 4 && set_aside_count > 0)
        put_one_back();
    else if (roll < 8 && count > 0 && set_aside_count < MAX_SET_ASIDE)
        set_front_aside();
    else if (filling && recipe.batch && random_one_in(&dice, 200))
        add_batch();
    else if (count == 0 || roll < (filling ? 80 : 25))
        add();
    else
        free(remove_from_both(random_one_in(&dice, 2) ? 0 : random_below(&dice, count)));
    compare();
}

static void follow(struct recipe chosen, uint64_t seeds) {
    recipe = chosen;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        dice = (struct random){seed};
        for (int wave = 0; wave < 2; wave++) {
            while (count < recipe.peak) step(true);
            while (count > 0) step(false);
        }
        while (set_aside_count > 0) free(set_aside[--set_aside_count]);
        queue_trim(&queue);
        cr_assert_eq(pages_spy.bytes, 0);
    }
}

Test(model, one_priority) {
    follow((struct recipe){.priorities = 1, .peak = 1500}, 8);
}

Test(model, few_priorities) {
    follow((struct recipe){.priorities = 3, .peak = 20}, 200);
    follow((struct recipe){.priorities = 5, .peak = 3000}, 4);
}

Test(model, more_priorities_than_open_runs) {
    follow((struct recipe){.priorities = 2000, .peak = 5000}, 3);
}

Test(model, any_int_while_the_tables_grow_and_shrink) {
    follow((struct recipe){.peak = MAX_ENTRIES}, 1);
}

Test(model, batches_that_are_sorted_into_runs) {
    follow((struct recipe){.priorities = 3, .peak = 5000, .batch = 2000}, 1);
    follow((struct recipe){.priorities = 700, .peak = 8000, .batch = 2000}, 2);
    follow((struct recipe){.priorities = 5000, .peak = 8000, .batch = 2000, .outage_odds = 300}, 2);
    follow((struct recipe){.peak = MAX_ENTRIES, .batch = MAX_BATCH}, 1);
    pages_spy.refusing = true;
    follow((struct recipe){.priorities = 700, .peak = 2000, .batch = 1000}, 1);
}

Test(model, the_callers_own_tickets) {
    follow((struct recipe){.priorities = 2, .peak = 3000, .own_tickets = true}, 3);
}

Test(model, with_no_memory_at_all) {
    pages_spy.refusing = true;
    follow((struct recipe){.priorities = 4, .peak = 300}, 10);
    follow((struct recipe){.peak = 300}, 5);
    follow((struct recipe){.priorities = 2, .peak = 300, .own_tickets = true}, 5);
    cr_assert_eq(pages_spy.mappings, 0);
}

Test(model, while_memory_comes_and_goes) {
    follow((struct recipe){.priorities = 3, .peak = 100, .outage_odds = 50}, 100);
    follow((struct recipe){.priorities = 3000, .peak = 5000, .outage_odds = 700}, 4);
    cr_assert(pages_spy.refusals > 0 && pages_spy.mappings > 0);
}
