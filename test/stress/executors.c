/* Submitting, and the calls on an executor. */
#include "acts.h"
#include "shelf.h"

static void submit_any(struct random *dice) {
    struct task *const task = task_new(any_site(dice), dice);
    if (!task) return;
    const precedo_job job = task_describe(task);
    if (task_submit(task, &job)) shelf_put(task, dice);
}

static int act_check_other_has_left_the_queue(struct task *task) {
    size_t ahead;
    REQUIRE_STATUS(precedo_future_position(task->other->future, &ahead), PRECEDO_TOO_LATE);
    note_race(RACE_ORDER_CHECKED, true);
    return 0;
}

/* Nobody else sees these two, so nothing can excuse the second for starting first. */
static void submit_two_in_order(struct random *dice) {
    struct site *const site = any_site(dice);
    struct task *const first = site->options.oldest_every ? NULL : task_new(site, dice);
    struct task *const second = first ? task_new(site, dice) : NULL;
    if (!second) return;
    first->act = act_succeed;
    second->act = act_check_other_has_left_the_queue;
    second->other = first;
    const precedo_job first_job = task_describe_plainly(first);
    precedo_job second_job = task_describe_plainly(second);
    if (second_job.priority < first_job.priority || site->options.urgent_workers)
        second_job.priority = first_job.priority;
    if (!task_submit(first, &first_job)) return;
    if (task_submit(second, &second_job)) finish(second->future);
    precedo_future_release(first->future);
}

static void pause_briefly(struct random *dice) {
    precedo_executor *const executor = any_site(dice)->executor;
    precedo_executor_pause(executor);
    dawdle(dice);
    precedo_executor_resume(executor);
}

static void wait_for_idle(struct random *dice) {
    const struct site *const site = any_site(dice);
    const precedo_status status = precedo_executor_wait_idle(site->executor, any_short_time(dice));
    REQUIRE(status == PRECEDO_OK || status == PRECEDO_TIMEOUT);
    REQUIRE(precedo_executor_workers(site->executor) == site->options.workers);
}

static void read_failures(struct random *dice) {
    precedo_failure failures[4];
    uint64_t omitted;
    const size_t count = precedo_executor_failures(any_site(dice)->executor, failures, 4, &omitted);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(failures[i].number == omitted + i + 1);
        REQUIRE(failures[i].code == (failures[i].status == PRECEDO_FAILED ? TASK_ERROR : 0));
    }
}

static void check_every_failure_was_heard_of(void) {
    for (const struct site *site = sites; site < sites + SITES; site++) {
        uint64_t reported;
        precedo_executor_failures(site->executor, NULL, 0, &reported);
        REQUIRE(reported == tally_read(&site->failures));
    }
}

static const struct operation operations[] = {
    {submit_any, 60, true},   {submit_two_in_order, 3, true}, {pause_briefly, 1, true},
    {wait_for_idle, 1, true}, {read_failures, 1, true},       {0},
};

const struct feature executor_feature = {operations, .when_idle = check_every_failure_was_heard_of};
