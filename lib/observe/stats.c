#include <precedo/future.h>
#include <precedo/stats.h>
#include <string.h>

#include "base/text.h"
#include "core/lane.h"
#include "core/registry.h"

static void add_lane(precedo_stats *stats, const struct lane *lane) {
    const struct totals *const totals = &lane->totals;
    stats->queued += lane->queue.count;
    stats->delayed += lane->held_count;
    stats->most_queued += totals->most_queued;
    stats->submitted += totals->accepted;
    stats->refused += totals->refused;
    stats->retried += totals->retried;
    stats->succeeded += totals->ended[PRECEDO_OK];
    stats->failed += totals->ended[PRECEDO_FAILED];
    stats->cancelled += totals->ended[PRECEDO_CANCELLED];
    stats->expired += totals->ended[PRECEDO_EXPIRED];
    stats->overran += totals->ended[PRECEDO_OVERRAN];
    stats->evicted += totals->ended[PRECEDO_FULL];
}

static precedo_stats take_snapshot(precedo_executor *executor) {
    precedo_stats stats = {.workers = executor->options.workers,
                           .urgent_workers = executor->options.urgent_workers};
    executor_lock(executor);
    for (int lane = 0; lane < LANES; lane++) add_lane(&stats, &executor->lanes[lane]);
    for (unsigned i = 0; i < executor_all_workers(executor); i++)
        for (const struct attempt *attempt = executor->workers[i].innermost; attempt;
             attempt = attempt->outer)
            stats.running++;
    executor_unlock(executor);
    return stats;
}

precedo_status precedo_executor_stats_sized(precedo_executor *executor, precedo_stats *stats, size_t size) {
    if (!stats) return PRECEDO_INVALID;
    memset(stats, 0, size);
    const precedo_status status = executor_check(executor);
    if (status != PRECEDO_OK) return status;
    const precedo_stats snapshot = take_snapshot(executor);
    memcpy(stats, &snapshot, size < sizeof snapshot ? size : sizeof snapshot);
    return PRECEDO_OK;
}

static void describe(precedo_activity *activity, const struct attempt *attempt, instant now) {
    const instant started_at = (instant)u64_load(&attempt->started_at, RELAXED);
    *activity = (precedo_activity){
        .worker_index = attempt->worker->index,
        .priority = attempt->priority,
        .tag = precedo_future_tag(attempt->job),
        .running_for = started_at && started_at < now ? now - started_at : 0,
    };
    text_copy(activity->label, sizeof activity->label, precedo_future_label(attempt->job));
}

size_t precedo_executor_activities(precedo_executor *executor, precedo_activity *activities,
                                   size_t capacity) {
    if (executor_check(executor) != PRECEDO_OK || !activities) return 0;
    size_t count = 0;
    executor_lock(executor);
    const instant now = clock_now();
    for (unsigned i = 0; i < executor_all_workers(executor) && count < capacity; i++)
        if (executor->workers[i].innermost)
            describe(&activities[count++], executor->workers[i].innermost, now);
    executor_unlock(executor);
    return count;
}
