#include "map/results.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct results {
    precedo_map_results shown;         /* Under the lock, but for `values` when that cannot move. */
    void (*drop_result)(void *result); /* These three are constant. */
    bool keeps_values;
    bool values_may_move;

    struct lock lock;
    size_t value_room;
    size_t failure_room;
    precedo_item_failure *failures;
};

static const char no_message[] = "";

struct results *results_create(const precedo_map_options *options) {
    struct results *const results = malloc(sizeof *results);
    if (!results) return NULL;
    *results = (struct results){
        .shown.stopped_at = PRECEDO_NO_ITEM,
        .drop_result = options->drop_result,
        .keeps_values = !options->discard_results,
        .values_may_move = options->next != NULL,
    };
    if (!results->keeps_values || options->next || !options->count) return results;
    if (options->count <= PTRDIFF_MAX / sizeof(void *))
        results->shown.values = calloc(options->count, sizeof(void *));
    if (results->shown.values) return results;
    free(results);
    return NULL;
}

/* Returns the array with twice the room, the new part zeroed; or NULL. */
static void *grown(void *array, size_t *room, size_t element_size) {
    const size_t wanted = *room ? *room * 2 : 16;
    char *const larger = realloc(array, wanted * element_size);
    if (!larger) return NULL;
    memset(larger + *room * element_size, 0, (wanted - *room) * element_size);
    *room = wanted;
    return larger;
}

/* Producers take turns, and nobody else touches value_room. */
bool results_make_room(struct results *results, size_t count) {
    if (!results->keeps_values || count <= results->value_room) return true;
    lock_acquire(&results->lock);
    void **const values = grown(results->shown.values, &results->value_room, sizeof(void *));
    if (values) results->shown.values = values;
    lock_release(&results->lock);
    return values != NULL;
}

void results_add_value(struct results *results, size_t index, void *value) {
    if (!results->keeps_values) {
        if (results->drop_result) results->drop_result(value);
        return;
    }
    if (results->values_may_move) lock_acquire(&results->lock);
    results->shown.values[index] = value;
    if (results->values_may_move) lock_release(&results->lock);
}

static bool append_failure(struct results *results, precedo_item_failure failure) {
    if (results->shown.failure_count == results->failure_room) {
        precedo_item_failure *const failures =
            grown(results->failures, &results->failure_room, sizeof failure);
        if (!failures) return false;
        results->failures = failures;
    }
    results->failures[results->shown.failure_count++] = failure;
    return true;
}

/* As for a job, a message that there is no memory for is left empty. */
bool results_add_failure(struct results *results, precedo_item_failure failure) {
    char *const message = failure.message ? strdup(failure.message) : NULL;
    failure.message = message ? message : no_message;
    lock_acquire(&results->lock);
    const bool added = append_failure(results, failure);
    lock_release(&results->lock);
    if (!added) free(message);
    return added;
}

void results_note_stop(struct results *results, size_t index) {
    lock_acquire(&results->lock);
    if (index < results->shown.stopped_at) results->shown.stopped_at = index;
    lock_release(&results->lock);
}

void results_fail_for_memory(struct loop *loop) {
    loop_fail(loop, 0, (struct outcome){PRECEDO_FAILED, ENOMEM}, strdup("no memory for the map's results"),
              LOOP_ABANDONED);
}

static int by_index(const void *left, const void *right) {
    const precedo_item_failure *const a = left;
    const precedo_item_failure *const b = right;
    return (a->index > b->index) - (a->index < b->index);
}

precedo_map_results *results_complete(struct results *results, size_t count, size_t succeeded) {
    precedo_map_results *const shown = &results->shown;
    if (results->failures)
        qsort(results->failures, shown->failure_count, sizeof *results->failures, by_index);
    if (!count) {
        free(shown->values);
        shown->values = NULL;
    }
    shown->count = count;
    shown->succeeded = succeeded;
    shown->failures = results->failures;
    return shown;
}

void precedo_map_results_free(precedo_map_results *results) {
    if (!results) return;
    struct results *const whole = CONTAINER_OF(results, struct results, shown);
    for (size_t i = 0; whole->drop_result && results->values && i < results->count; i++)
        if (results->values[i]) whole->drop_result(results->values[i]);
    for (size_t i = 0; i < results->failure_count; i++)
        if (whole->failures[i].message != no_message) free((void *)whole->failures[i].message);
    free(whole->failures);
    free(results->values);
    free(whole);
}

void results_drop(void *completed) {
    precedo_map_results_free(completed);
}
