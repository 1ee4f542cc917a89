/* precedo_for_each: a loop with nothing between its items but the checks. */
#include <precedo/current.h>
#include <precedo/future.h>
#include <precedo/map.h>
#include <stdlib.h>

#include "core/registry.h"
#include "map/launch.h"
#include "map/runner.h"

typedef int item_fn(void *context, size_t index);

struct for_each {
    struct loop loop;
    item_fn *run;
    void *context;
};

/* These two are most of the cost of an empty item, so each takes a single branch. */

static bool went_plainly(const struct attempt *attempt, int code) {
    const unsigned used = (unsigned)attempt->yielding | (unsigned)attempt->used_on_stop;
    return !((uintptr_t)attempt->message | ((unsigned)code | used | u32_load(&attempt->stop, RELAXED)));
}

static bool nothing_is_more_urgent(const struct lane *lane, uint64_t urgency) {
    return __builtin_expect(lane_urgency_ceiling(lane) <= urgency, true) ||
           !lane_may_have_work_above(lane, urgency);
}

/* Runs items from `index` for as long as nothing at all happens, and comes to rest. A change of priority
 * recalls the range, so the urgency need not be read again. Returns false if the last item yielded. */
OUT_OF_LINE static bool run_from(struct runner *runner, struct attempt *attempt, size_t index) {
    const struct for_each *const each = CONTAINER_OF(runner->loop, struct for_each, loop);
    item_fn *const run = each->run;
    void *const context = each->context;
    struct range *const range = runner_range(runner);
    const struct lane *const lane = attempt->worker->lane;
    const uint64_t urgency = u64_load(&attempt->yields_above, RELAXED);

    int code = 0;
    do {
        code = run(context, index++);
    } while (went_plainly(attempt, code) && nothing_is_more_urgent(lane, urgency) &&
             range_advance(range, index));

    const struct item_end end = runner_end_item(attempt, code);
    if (end.outcome.status != PRECEDO_OK)
        loop_fail(runner->loop, index - 1, end.outcome, end.message, LOOP_ABANDONED);
    range_rest(range, index - end.yielded);
    return !end.yielded;
}

/* The claim comes before the checks, so that whatever they miss recalls the range. */
static int work(struct runner *runner, struct attempt *attempt) {
    const bool one_item_only = runner_has_one_turn(attempt);
    for (size_t index = 0; runner_claim(runner, &index);) {
        if (runner_must_leave(attempt)) {
            range_rest(runner_range(runner), index);
            break;
        }
        if (one_item_only) range_recall(runner_range(runner));
        if (!run_from(runner, attempt, index) || one_item_only) break;
    }
    return runner_leave(runner);
}

static enum need need(const struct runner *runner) {
    const struct loop *const loop = runner->loop;
    return loop_phase(loop) == LOOP_OPEN && ranges_have_spare(loop->ranges, loop->runner_count) ? NEED_NOW
                                                                                                : NEED_NONE;
}

static double progress(const struct loop *loop) {
    return (double)(loop->count - ranges_unfinished(loop->ranges, loop->runner_count)) / (double)loop->count;
}

static precedo_status submit(precedo_executor *executor, int priority, size_t count, item_fn *run,
                             void *context, precedo_future **out) {
    static const struct loop_methods methods = {.work = work, .need = need, .progress = progress};
    precedo_status status = executor_check(executor);
    if (status != PRECEDO_OK) return status;
    struct for_each *const each = malloc(sizeof *each);
    if (!each) return PRECEDO_NO_RESOURCES;
    *each = (struct for_each){
        .loop = {.methods = &methods,
                 .count = count,
                 .runner_count = loop_runners_for(count, loop_most_runners(executor, priority)),
                 .phase = {count ? LOOP_OPEN : LOOP_CLOSED}},
        .run = run,
        .context = context,
    };
    status = loop_submit(executor, &each->loop, &(precedo_job){.priority = priority}, out);
    if (status != PRECEDO_OK) free(each);
    return status;
}

precedo_status precedo_for_each(precedo_executor *executor, int priority, size_t count, item_fn *run,
                                void *context, precedo_future **out) {
    if (out) *out = NULL;
    if (!run) return PRECEDO_INVALID;
    if (executor && out) return submit(executor, priority, count, run, context, out);

    precedo_executor *temporary = NULL;
    precedo_future *future = NULL;
    precedo_status status = executor ? PRECEDO_OK : launch_temporary_executor(count, 0, &temporary);
    if (status == PRECEDO_OK)
        status = submit(executor ? executor : temporary, priority, count, run, context, out ? out : &future);
    if (future) status = launch_await(future);
    precedo_future_release(future);
    precedo_executor_destroy(temporary);
    return status;
}
