/* A runner holds one item at a time, and lends it its own job: an item's run limit is the runner's while the
 * body runs, and an item is retried by failing the runner, which the core then backs off and runs again. */
#include "map/item.h"

#include <stdlib.h>
#include <string.h>

#include "map/feed.h"
#include "map/hooks.h"
#include "map/results.h"
#include "map/runner.h"

enum step {
    STEP_DONE,
    STEP_YIELD,
    STEP_RETRY
};

static void set_outcome(struct task *task, struct outcome outcome, char *message) {
    if (task->message) free(task->message);
    task->message = message;
    task->item.status = outcome.status;
    task->item.code = outcome.code;
    task->item.message = message ? message : "";
}

static void set_retrying(struct map *map, struct mapper *mapper, bool retrying) {
    if (mapper->retrying == retrying) return;
    mapper->retrying = retrying;
    u32_add(&map->retrying, retrying ? 1 : UINT32_MAX, RELAXED);
}

/* Ending an item */

static void record_failure(struct map *map, const struct task *task) {
    const precedo_item *const item = &task->item;
    loop_fail(&map->loop, task->index, (struct outcome){item->status, item->code},
              task->message ? strdup(task->message) : NULL,
              map->options.keep_going ? LOOP_OPEN : LOOP_ABANDONED);
    const precedo_item_failure failure = {task->index, item->status, item->code, item->attempts,
                                          task->message};
    if (!results_add_failure(map->results, failure)) results_fail_for_memory(&map->loop);
}

static void end_item(struct map *map, struct mapper *mapper) {
    const precedo_status status = mapper->task.item.status;
    if (status != PRECEDO_OK && status != PRECEDO_CANCELLED) record_failure(map, &mapper->task);
    mapper->succeeded += status == PRECEDO_OK;
    if (status != PRECEDO_CANCELLED)
        u64_store(&mapper->finished, u64_load(&mapper->finished, RELAXED) + 1, RELAXED);
    hooks_finish(map, &mapper->task);
}

void items_abandon(struct map *map) {
    for (struct mapper *mapper = map->mappers; mapper < map->mappers + map->loop.runner_count; mapper++) {
        if (!mapper->task.present) continue;
        set_outcome(&mapper->task, (struct outcome){.status = PRECEDO_CANCELLED}, NULL);
        end_item(map, mapper);
    }
}

/* One attempt */

static struct item_end call_body(struct map *map, struct mapper *mapper, struct attempt *attempt) {
    const precedo_map_options *const options = &map->options;
    if (!mapper->yielded) {
        mapper->task.item.attempts++;
        mapper->time_left = options->run_limit;
    }
    if (options->run_limit) attempt_swap_run_limit(attempt, mapper->time_left);
    const int code = options->run(options->context, &mapper->task.item);
    const struct item_end end = runner_end_item(attempt, code);
    if (!options->run_limit) return end;

    mapper->time_left = attempt_swap_run_limit(attempt, 0);
    if (mapper->time_left > 0 || end.outcome.status == PRECEDO_CANCELLED) return end;
    free(end.message);
    return (struct item_end){.outcome.status = PRECEDO_OVERRAN};
}

static bool deserves_retry(const precedo_map_options *options, const precedo_item *item) {
    if (item->status == PRECEDO_OK || item->status == PRECEDO_CANCELLED || item->attempts > options->retries)
        return false;
    return options->retry_if ? options->retry_if(options->context, item) : item->status == PRECEDO_FAILED;
}

/* The next item gets all the retries, and the first back-off. */
static void renew_retries(const struct attempt *attempt) {
    struct lane *const lane = job_lock(attempt->job);
    job_repeat(attempt->job)->retries_used = 0;
    lane_unlock(lane);
}

static enum step try_item(struct map *map, struct mapper *mapper, struct attempt *attempt) {
    precedo_item *const item = &mapper->task.item;
    set_retrying(map, mapper, false);
    const struct item_end end = call_body(map, mapper, attempt);
    set_outcome(&mapper->task, end.outcome, end.message);
    mapper->yielded = end.yielded;
    if (!end.yielded && !deserves_retry(&map->options, item)) {
        if (item->attempts > 1) renew_retries(attempt);
        end_item(map, mapper);
        return STEP_DONE;
    }
    if (item->result && map->options.drop_result) map->options.drop_result(item->result);
    item->result = NULL;
    set_outcome(&mapper->task, (struct outcome){0}, NULL);
    set_retrying(map, mapper, !end.yielded);
    return end.yielded ? STEP_YIELD : STEP_RETRY;
}

/* The runner's loop */

/* A runner that is back from its back-off joins the queue behind the others, which would keep the workers
 * until the items ran out. */
static bool must_take_turns(const struct map *map) {
    return u32_load(&map->retrying, RELAXED);
}

static bool has_item_to_try(struct runner *runner, struct attempt *attempt) {
    struct task *const task = &mapper_of(runner)->task;
    if (!task->present) {
        if (!feed_take(runner, attempt)) return false;
        hooks_start(map_of(runner), task);
    }
    return loop_phase(runner->loop) != LOOP_ABANDONED && !u32_load(&attempt->stop, RELAXED);
}

int items_work(struct runner *runner, struct attempt *attempt) {
    struct map *const map = map_of(runner);
    const bool one_item_only = runner_has_one_turn(attempt);
    enum step step = STEP_DONE;
    hooks_show_progress(map);
    while (!runner_must_leave(attempt) && has_item_to_try(runner, attempt)) {
        step = try_item(map, mapper_of(runner), attempt);
        hooks_show_progress(map);
        if (step != STEP_DONE || must_take_turns(map) || one_item_only) break;
    }
    feed_rest(runner);
    return step == STEP_RETRY ? -1 : runner_leave(runner);
}

enum need items_need(const struct runner *runner) {
    const struct map *const map = map_of(runner);
    if (mapper_of(runner)->task.present)
        return loop_phase(runner->loop) == LOOP_ABANDONED ? NEED_NONE : NEED_NOW;
    const enum need need = feed_need(map);
    return need == NEED_NOW && must_take_turns(map) ? NEED_LAST : need;
}
