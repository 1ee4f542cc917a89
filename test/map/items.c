#include "items.h"

#include <stdlib.h>

static atomic_uint boxes;

precedo_future *start_loop(precedo_executor *executor, int priority, size_t count, index_fn *run,
                           void *context) {
    precedo_future *future = NULL;
    REQUIRE_OK(precedo_for_each(executor, priority, count, run, context, &future));
    return future;
}

precedo_future *start_map(precedo_executor *executor, const precedo_map_options *options) {
    precedo_future *future = NULL;
    REQUIRE_OK(precedo_submit_map(executor, options, &future));
    return future;
}

precedo_map_results *results_of(precedo_future *map, precedo_status expected) {
    void *results = NULL;
    REQUIRE_STATUS(precedo_future_get_for(map, PATIENCE, &results), expected);
    REQUIRE(results != NULL);
    return results;
}

int index_count(void *tally, size_t index) {
    (void)index;
    counter_add(&((struct tally *)tally)->ran);
    return 0;
}

int index_at_gate(void *tally, size_t index) {
    index_count(tally, index);
    gate_pass(&((struct tally *)tally)->gate);
    return 0;
}

int index_until_stopped(void *tally, size_t index) {
    index_count(tally, index);
    REQUIRE_STATUS(precedo_sleep(PATIENCE), PRECEDO_CANCELLED);
    return 0;
}

int item_count(void *tally, precedo_item *item) {
    item->result = boxed(item->index);
    return index_count(tally, item->index);
}

void finish_count(void *tally, precedo_item *item) {
    struct tally *const counts = tally;
    if (item->status == PRECEDO_CANCELLED) counter_add(&counts->cancelled);
    counter_add(&counts->finished);
}

int index_forbidden(void *context, size_t index) {
    (void)context;
    require_failed(__FILE__, __LINE__, "item %zu ran", index);
}

void *boxed(size_t number) {
    size_t *const box = malloc(sizeof *box);
    REQUIRE(box != NULL);
    *box = number;
    boxes++;
    return box;
}

size_t unboxed(const void *box) {
    REQUIRE(box != NULL);
    return *(const size_t *)box;
}

void drop_box(void *box) {
    REQUIRE(box != NULL && boxes-- > 0);
    free(box);
}

unsigned boxes_left(void) {
    return boxes;
}
