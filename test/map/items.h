/* Loops and items for the tests. */
#ifndef PRECEDO_TEST_MAP_ITEMS_H
#define PRECEDO_TEST_MAP_ITEMS_H

#include "support/support.h"

#define MAP(executor, ...) start_map(executor, &(precedo_map_options){__VA_ARGS__})

typedef int index_fn(void *context, size_t index);

precedo_future *start_loop(precedo_executor *executor, int priority, size_t count, index_fn *run,
                           void *context);
precedo_future *start_map(precedo_executor *executor, const precedo_map_options *options);

/* Waits for the map, requires this status, and returns the results that the future owns. */
precedo_map_results *results_of(precedo_future *map, precedo_status expected);

/* What most tests need to know about their items. */
struct tally {
    struct gate gate;
    struct counter ran;
    struct counter finished;
    struct counter cancelled; /* Of those that finished. */
};

/* The context of each is a struct tally. */
int index_count(void *tally, size_t index);
int index_at_gate(void *tally, size_t index);       /* Counts, then passes the gate. */
int index_until_stopped(void *tally, size_t index); /* Counts, then sleeps. */
int item_count(void *tally, precedo_item *item);    /* Its result is boxed(index). */
void finish_count(void *tally, precedo_item *item);

int index_forbidden(void *context, size_t index);

/* A number on the heap. A process counts those that it has not dropped. */
void *boxed(size_t number);
size_t unboxed(const void *box);
void drop_box(void *box);
unsigned boxes_left(void);

#endif
