/* The calls that make a map, and its end. */
#include "map/map.h"

#include <precedo/future.h>
#include <stdlib.h>
#include <string.h>

#include "base/sized.h"
#include "core/registry.h"
#include "map/item.h"
#include "map/launch.h"
#include "map/results.h"

enum {
    /* How many items may be backing off before a worker has to go without. */
    SPARE_RUNNERS = 64,
    LEAST_DEFAULT_WINDOW = 1024
};

static size_t most_items(const precedo_map_options *options) {
    return options->next ? SIZE_MAX : options->count;
}

/* Ending */

static double progress(const struct loop *loop) {
    return (double)map_finished(CONTAINER_OF(loop, struct map, loop)) / (double)loop->count;
}

static void *conclude(struct loop *loop) {
    struct map *const map = CONTAINER_OF(loop, struct map, loop);
    items_abandon(map);
    const size_t count = map->options.next ? map->feed.next : loop->count;
    size_t succeeded = 0;
    for (unsigned i = 0; i < loop->runner_count; i++) succeeded += map->mappers[i].succeeded;
    bar_close(&map->bar, map_finished(map), map->feed.exhausted ? count : loop->count);
    free(map->early);
    if (map->options.drop_context) map->options.drop_context(map->options.context);
    return results_complete(map->results, count, succeeded);
}

/* Making */

static bool read_options(precedo_map_options *options, const precedo_map_options *given, size_t size) {
    if (!given || !sized_copy(options, sizeof *options, given, size)) return false;
    if (options->run_limit == PRECEDO_FOREVER) options->run_limit = 0;
    if (options->inputs && (options->next || !options->input_size)) return false;
    if (!options->inputs && options->input_size && options->count) return false;
    return options->run && options->progress_fd >= 0;
}

static unsigned count_runners(const precedo_map_options *options, unsigned workers) {
    unsigned most = workers + (options->retries && options->retry_delay > 0 ? SPARE_RUNNERS : 0);
    if (options->concurrency && options->concurrency < most) most = options->concurrency;
    return loop_runners_for(most_items(options), most);
}

static bool open_window(struct map *map) {
    precedo_map_options *const options = &map->options;
    if (!options->finish_in_order || !options->finish || !most_items(options)) return true;
    const size_t ample = (size_t)map->loop.runner_count * 4;
    if (!options->window) options->window = ample > LEAST_DEFAULT_WINDOW ? ample : LEAST_DEFAULT_WINDOW;
    if (options->window > most_items(options)) options->window = most_items(options);
    if (options->window <= PTRDIFF_MAX / sizeof *map->early)
        map->early = calloc(options->window, sizeof *map->early);
    return map->early != NULL;
}

static struct map *allocate(const precedo_map_options *options, unsigned workers) {
    static const struct loop_methods methods = {
        .work = items_work, .need = items_need, .progress = progress, .conclude = conclude};
    const unsigned runners = count_runners(options, workers);
    const size_t size = sizeof(struct map) + runners * sizeof(struct mapper);
    struct map *const map = aligned_alloc(alignof(struct map), size);
    if (!map) return NULL;
    memset(map, 0, size);
    map->loop = (struct loop){.methods = &methods,
                              .count = options->count,
                              .runner_count = runners,
                              .phase = {most_items(options) ? LOOP_OPEN : LOOP_CLOSED}};
    map->options = *options;
    map->in_order = options->start_in_order || options->next || options->start || options->finish ||
                    options->retries || options->run_limit;
    return map;
}

static precedo_job describe(const precedo_map_options *options) {
    return (precedo_job){
        .priority = options->priority,
        .retries = options->retries,
        .retry_delay = options->retry_delay,
        .retry_max_delay = options->retry_max_delay,
        .retry_jitter = options->retry_jitter,
        .run_limit = options->run_limit,
        .drop_result = results_drop,
        .label = options->label,
        .tag = options->tag,
    };
}

static void unmake(struct map *map) {
    if (map->results) precedo_map_results_free(results_complete(map->results, 0, 0));
    free(map->early);
    free(map);
}

static precedo_status submit(precedo_executor *executor, const precedo_map_options *options,
                             precedo_future **out) {
    precedo_status status = executor_check(executor);
    if (status != PRECEDO_OK) return status;
    struct map *const map = allocate(options, loop_most_runners(executor, options->priority));
    if (!map) return PRECEDO_NO_RESOURCES;
    if (options->progress_bar) bar_open(&map->bar, options->progress_bar, options->progress_fd);
    map->results = results_create(options);

    const precedo_job description = describe(options);
    status = map->results && open_window(map) ? loop_submit(executor, &map->loop, &description, out)
                                              : PRECEDO_NO_RESOURCES;
    if (status != PRECEDO_OK) unmake(map);
    return status;
}

/* The public calls */

precedo_status precedo_submit_map_sized(precedo_executor *executor, const precedo_map_options *options,
                                        size_t size, precedo_future **out) {
    if (out) *out = NULL;
    precedo_map_options chosen;
    if (!read_options(&chosen, options, size)) return PRECEDO_INVALID;
    chosen.discard_results |= !out;
    precedo_future *unwanted = NULL;
    const precedo_status status = submit(executor, &chosen, out ? out : &unwanted);
    precedo_future_release(unwanted);
    return status;
}

precedo_status precedo_map_sized(precedo_executor *executor, const precedo_map_options *options, size_t size,
                                 precedo_map_results **results) {
    if (results) *results = NULL;
    precedo_map_options chosen;
    if (!read_options(&chosen, options, size)) return PRECEDO_INVALID;
    chosen.discard_results |= !results;

    precedo_executor *temporary = NULL;
    precedo_future *future = NULL;
    precedo_status status =
        executor ? PRECEDO_OK
                 : launch_temporary_executor(most_items(&chosen), chosen.concurrency, &temporary);
    if (status == PRECEDO_OK) status = submit(executor ? executor : temporary, &chosen, &future);
    if (future) status = launch_await(future);
    if (results) *results = precedo_future_take(future);
    precedo_future_release(future);
    precedo_executor_destroy(temporary);
    return status;
}
