#include "map/feed.h"

#include "map/results.h"
#include "map/runner.h"

static void assign(struct runner *runner, size_t index, void *input) {
    const precedo_map_options *const options = &map_of(runner)->options;
    if (options->inputs) input = (char *)options->inputs + index * options->input_size;
    mapper_of(runner)->task = (struct task){.item = {.index = index, .input = input, .message = ""},
                                            .index = index,
                                            .input = input,
                                            .present = true};
}

/* From the ranges */

void feed_rest(struct runner *runner) {
    struct mapper *const mapper = mapper_of(runner);
    if (mapper->in_range) range_rest(runner_range(runner), mapper->task.index + 1);
    mapper->in_range = false;
}

static bool take_from_range(struct runner *runner) {
    struct mapper *const mapper = mapper_of(runner);
    size_t index = mapper->task.index + 1;
    if (!mapper->in_range || !range_advance(runner_range(runner), index)) {
        feed_rest(runner);
        if (!runner_claim(runner, &index)) return false;
        mapper->in_range = true;
    }
    assign(runner, index, NULL);
    return true;
}

/* In order */

enum need feed_need(const struct map *map) {
    const struct loop *const loop = &map->loop;
    if (loop_phase(loop) != LOOP_OPEN) return NEED_NONE;
    if (!map->in_order) return ranges_have_spare(loop->ranges, loop->runner_count) ? NEED_NOW : NEED_NONE;
    if (!map->options.next && map->feed.next == loop->count) return NEED_NONE;
    const bool window_full = map->early && map->feed.next - map->feed.oldest == map->options.window;
    return map->feed.producing || window_full ? NEED_LATER : NEED_NOW;
}

/* Whoever unlocks a feed that has more to give wakes one parked runner, which does the same in its turn. */
static void unlock_feed(struct map *map) {
    struct loop *const loop = &map->loop;
    struct runner *const parked =
        loop->parked && feed_need(map) == NEED_NOW ? runner_take_parked(loop) : NULL;
    lock_release(&loop->lock);
    runner_wake(parked);
}

void feed_move_window(struct map *map, size_t oldest) {
    lock_acquire(&map->loop.lock);
    map->feed.oldest = oldest;
    unlock_feed(map);
}

/* Returns whether there is an input. Only this runner is producing. */
static bool produce(struct map *map, struct attempt *attempt, size_t index, void **input, bool *end) {
    if (!results_make_room(map->results, index + 1)) {
        results_fail_for_memory(&map->loop);
        return false;
    }
    const int code = map->options.next(map->options.context, input, end);
    const struct item_end call = runner_end_item(attempt, code);
    if (call.outcome.status != PRECEDO_OK) {
        const precedo_item_failure failure = {index, call.outcome.status, call.outcome.code, 0, call.message};
        if (failure.status == PRECEDO_FAILED) results_add_failure(map->results, failure);
        loop_fail(&map->loop, index, call.outcome, call.message, LOOP_ABANDONED);
    }
    return code == 0 && !*end;
}

static bool take_from_producer(struct runner *runner, struct attempt *attempt, size_t index) {
    struct map *const map = map_of(runner);
    void *input = NULL;
    bool end = false;
    const bool produced = produce(map, attempt, index, &input, &end);

    lock_acquire(&map->loop.lock);
    map->feed.exhausted = end;
    if (end) loop_halt(&map->loop, LOOP_CLOSED);
    const bool taken = produced && loop_phase(&map->loop) == LOOP_OPEN;
    map->feed.next += taken;
    map->feed.producing = false;
    unlock_feed(map);

    if (taken)
        assign(runner, index, input);
    else if (produced && map->options.drop_input)
        map->options.drop_input(input);
    return taken;
}

static bool take_in_order(struct runner *runner, struct attempt *attempt) {
    struct map *const map = map_of(runner);
    lock_acquire(&map->loop.lock);
    const bool available = feed_need(map) == NEED_NOW;
    const size_t index = map->feed.next;
    if (available && map->options.next)
        map->feed.producing = true;
    else if (available)
        map->feed.next++;
    unlock_feed(map);

    if (!available) return false;
    if (map->options.next) return take_from_producer(runner, attempt, index);
    assign(runner, index, NULL);
    return true;
}

bool feed_take(struct runner *runner, struct attempt *attempt) {
    return map_of(runner)->in_order ? take_in_order(runner, attempt) : take_from_range(runner);
}
