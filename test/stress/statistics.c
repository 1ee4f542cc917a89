/* Statistics, timing and their export. */
#include "shelf.h"

static FILE *sink;
static tally calls_open[SITES];

static uint64_t count_ended(const precedo_stats *stats) {
    return stats->succeeded + stats->failed + stats->cancelled + stats->expired + stats->overran +
           stats->evicted;
}

static void read_stats(struct random *dice) {
    const struct site *const site = any_site(dice);
    precedo_stats stats;
    REQUIRE_OK(precedo_executor_stats(site->executor, &stats));
    REQUIRE(stats.queued + stats.delayed + stats.running + count_ended(&stats) <= stats.submitted);
    REQUIRE(stats.workers == site->options.workers && stats.queued <= stats.most_queued);

    precedo_activity activities[8];
    const size_t count = precedo_executor_activities(site->executor, activities, COUNT_OF(activities));
    REQUIRE(count <= stats.workers + stats.urgent_workers);
    for (size_t i = 1; i < count; i++) REQUIRE(activities[i - 1].worker_index < activities[i].worker_index);
    note_race(RACE_ACTIVITY_SEEN, count > 0);
}

static void before_job(void *open, const precedo_future *job) {
    REQUIRE(!precedo_future_is_done(job));
    tally_add(open, 1);
}

static void after_job(void *open, const precedo_future *job, precedo_status status, bool again) {
    REQUIRE(!precedo_future_is_done(job) && !(again && status == PRECEDO_CANCELLED));
    REQUIRE(tally_add(open, -1ULL) > 0);
}

static void use_timing(struct random *dice) {
    struct site *const site = any_site(dice);
    if (site->may_be_timed && random_one_in(dice, 2)) {
        const precedo_timing_options options = {.trace_length = 4,
                                                .context = &calls_open[site - sites],
                                                .before_job = before_job,
                                                .after_job = after_job};
        const precedo_status status = precedo_executor_start_timing(site->executor, &options);
        REQUIRE(status == PRECEDO_OK || status == PRECEDO_TOO_LATE);
        note_race(RACE_TIMING_BEGAN_LATE,
                  status == PRECEDO_OK && precedo_executor_wait_idle(site->executor, 0));
    }
    precedo_times waits;
    precedo_times runs;
    const precedo_status status = precedo_executor_times(site->executor, any_priority(dice), &waits, &runs);
    REQUIRE(status == PRECEDO_OK || status == PRECEDO_INVALID);
    REQUIRE(waits.p50 >= 0 && runs.p50 >= 0 && waits.p50 <= waits.p99 && runs.p50 <= runs.p99);
    if (!random_one_in(dice, 4)) return;
    REQUIRE_OK(precedo_write_metrics(&site->executor, 1, sink));
    if (status == PRECEDO_OK) REQUIRE_OK(precedo_executor_write_trace(site->executor, sink));
}

static void read_future_times(struct random *dice) {
    const struct task *const task = shelf_borrow(dice);
    if (!task) return;
    REQUIRE(precedo_future_wait_time(task->future) >= 0 && precedo_future_run_time(task->future) >= 0);
    precedo_future_release(task->future);
}

/* A loop's shares are counted here and not by the program, so its own count is a lower bound. */
static void check_accepted_equals_ended(void) {
    for (const struct site *site = sites; site < sites + SITES; site++) {
        precedo_stats stats;
        REQUIRE_OK(precedo_executor_stats(site->executor, &stats));
        REQUIRE(stats.submitted == count_ended(&stats) && stats.queued + stats.delayed + stats.running == 0);
        REQUIRE(stats.submitted >= tally_read(&site->accepted));
    }
}

static void open_sink(struct random *dice) {
    (void)dice;
    sink = fopen("/dev/null", "we");
    REQUIRE(sink);
}

static void close_sink(void) {
    REQUIRE(fclose(sink) == 0 && !tally_read(&calls_open[0]) && !tally_read(&calls_open[1]));
}

static const struct operation operations[] = {
    {read_stats, 2, true}, {use_timing, 1, true}, {read_future_times, 1, false}, {0}};

const struct feature statistics_feature = {operations, open_sink, check_accepted_equals_ended, close_sink};
