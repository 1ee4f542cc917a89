/* An executor's life, from create to destroy. */
#include "core/executor.h"

#include <stdlib.h>

#include "base/sized.h"
#include "base/text.h"
#include "core/ending.h"
#include "core/lane.h"
#include "core/registry.h"
#include "core/report.h"
#include "core/timer_thread.h"
#include "core/worker.h"
#include "os/cpus.h"

#define DEFAULT_STACK_SIZE ((size_t)8 << 20)
#define MIN_STACK_SIZE ((size_t)64 << 10)

/* Ending */

static void stop_threads(precedo_executor *executor, unsigned workers) {
    executor_lock(executor);
    executor->phase = PHASE_STOPPED;
    for (int lane = 0; lane < LANES; lane++) lane_wake_every_worker(&executor->lanes[lane]);
    executor_unlock(executor);
    for (unsigned i = 0; i < workers; i++) thread_join(executor->workers[i].thread);
    timer_threads_stop(executor);
}

static void dismantle(precedo_executor *executor) {
    struct observer *const observer = executor_observer(executor);
    if (observer) observer->destroy(observer);
    free(executor->workers);
    free(executor->report);

    executor_lock(executor);
    ptr_store(&executor->observer, NULL, RELAXED);
    for (struct lane *lane = executor->lanes; lane < executor->lanes + LANES; lane++) {
        queue_trim(&lane->queue);
        queue_trim(&lane->by_age);
        queue_trim(&lane->victims);
        queue_trim(&lane->near_timers);
        queue_trim(&lane->distant_timers);
        lane->totals = (struct totals){0};
        lane->starts_since_oldest = 0;
    }
    executor_unlock(executor);
    registry_put_back(executor);
}

static bool is_idle(const precedo_executor *executor) {
    return !executor->lanes[LANE_ORDINARY].live && !executor->lanes[LANE_URGENT].live;
}

/* Destroy is the last to leave, so that no other waiter wakes up in an executor that is gone. */
static bool wait_until_idle(precedo_executor *executor, instant deadline, bool last_to_leave) {
    executor_lock(executor);
    executor->idle_waiters++;
    while (!(is_idle(executor) && (!last_to_leave || executor->idle_waiters == 1)) &&
           executor_await_change(executor, deadline)) {
    }
    const bool idle = is_idle(executor);
    if (--executor->idle_waiters == 1 && executor->phase != PHASE_OPEN)
        lane_signal(&executor->lanes[LANE_ORDINARY], &executor->changed);
    executor_unlock(executor);
    return idle;
}

/* A callback of a promise or of another executor may have the last of this one's work behind it. */
static void stop_holding_up(precedo_executor *executor) {
    if (this_thread.sweep && !wait_until_idle(executor, 0, false)) chores_finish_those_of(executor);
}

static precedo_status check_may_wait_for(const precedo_executor *executor) {
    const precedo_status status = executor_check(executor);
    return status == PRECEDO_OK && called_from(executor) ? PRECEDO_DEADLOCK : status;
}

precedo_status precedo_executor_wait_idle(precedo_executor *executor, precedo_duration timeout) {
    const precedo_status status = check_may_wait_for(executor);
    if (status != PRECEDO_OK) return status;
    const instant deadline = deadline_after(timeout);
    if (timeout > 0) stop_holding_up(executor);
    return wait_until_idle(executor, deadline, false) ? PRECEDO_OK : PRECEDO_TIMEOUT;
}

precedo_status precedo_executor_destroy(precedo_executor *executor) {
    if (!executor) return PRECEDO_OK;
    const precedo_status status = check_may_wait_for(executor);
    if (status != PRECEDO_OK) return status;

    precedo_executor_shutdown(executor, PRECEDO_DRAIN);
    stop_holding_up(executor);
    wait_until_idle(executor, NEVER, true);
    stop_threads(executor, executor_all_workers(executor));
    dismantle(executor);
    return PRECEDO_OK;
}

/* Beginning */

static bool are_valid(const precedo_executor_options *options) {
    const precedo_on_full on_full = options->on_full;
    return options->workers <= PRECEDO_MAX_WORKERS && options->urgent_workers <= PRECEDO_MAX_WORKERS &&
           options->worker_nice >= 0 && options->oldest_every != 1 &&
           (on_full == PRECEDO_REJECT || on_full == PRECEDO_BLOCK || on_full == PRECEDO_EVICT);
}

static void fill_in_defaults(precedo_executor_options *options) {
    if (!options->workers) options->workers = cpus_available();
    if (!options->name) options->name = "precedo";
    if (!options->stack_size) options->stack_size = DEFAULT_STACK_SIZE;
    if (options->stack_size < MIN_STACK_SIZE) options->stack_size = MIN_STACK_SIZE;
}

/* Locked, since a straggler from the memory's last life may look in. */
static bool configure(precedo_executor *executor, const precedo_executor_options *options) {
    struct worker *const workers =
        aligned_alloc(alignof(struct worker), (options->workers + options->urgent_workers) * sizeof *workers);
    struct report *const report = calloc(1, sizeof *report);
    const bool on_one_cpu = cpus_in_affinity() == 1 && !options->on_worker_start;
    const bool rationed = options->max_queued || options->oldest_every;

    executor_lock(executor);
    executor->options = *options;
    text_copy(executor->name, sizeof executor->name, options->name);
    executor->options.name = executor->name;
    executor->workers = workers;
    executor->report = report;
    u32_store(&executor->job_flags, rationed ? JOB_DETAILED | JOB_RATIONED : 0, RELAXED);
    u32_store(&executor->on_one_cpu, on_one_cpu, RELAXED);
    executor->phase = PHASE_OPEN;
    executor->workers_started = 0;
    executor->start_status = PRECEDO_OK;
    for (int lane = 0; lane < LANES; lane++) lane_review_inbox(&executor->lanes[lane]);
    executor_unlock(executor);
    return workers && report;
}

static precedo_status await_workers(precedo_executor *executor) {
    executor_lock(executor);
    while (executor->workers_started < executor_all_workers(executor)) executor_await_change(executor, NEVER);
    const precedo_status status = executor->start_status;
    executor_unlock(executor);
    return status;
}

static precedo_status start_threads(precedo_executor *executor) {
    const unsigned wanted = executor_all_workers(executor);
    unsigned started = 0;
    if (!workers_are_altered(executor) || timer_threads_start(executor))
        while (started < wanted && worker_start(executor, started)) started++;

    const precedo_status status = started == wanted ? await_workers(executor) : PRECEDO_NO_RESOURCES;
    if (status != PRECEDO_OK) stop_threads(executor, started);
    return status;
}

precedo_status precedo_executor_create_sized(const precedo_executor_options *options, size_t size,
                                             precedo_executor **out) {
    if (!out) return PRECEDO_INVALID;
    *out = NULL;
    precedo_executor_options chosen;
    if (!sized_copy(&chosen, sizeof chosen, options, size) || !are_valid(&chosen)) return PRECEDO_INVALID;
    fill_in_defaults(&chosen);

    precedo_executor *const executor = registry_take();
    if (!executor) return PRECEDO_NO_RESOURCES;
    const precedo_status status =
        configure(executor, &chosen) ? start_threads(executor) : PRECEDO_NO_RESOURCES;
    if (status == PRECEDO_OK)
        *out = executor;
    else
        dismantle(executor);
    return status;
}

unsigned precedo_executor_workers(const precedo_executor *executor) {
    return executor ? executor->options.workers : 0;
}

bool executor_observe(precedo_executor *executor, struct observer *observer) {
    executor_lock(executor);
    const bool first = !executor_observer(executor);
    if (first) {
        ptr_store(&executor->observer, observer, RELEASE);
        u32_store(&executor->job_flags, u32_load(&executor->job_flags, RELAXED) | JOB_DETAILED, RELAXED);
    }
    executor_unlock(executor);
    return first;
}
