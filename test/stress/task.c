#include "task.h"

#include <string.h>

#include "acts.h"

enum {
    MAX_TASKS = 1 << 14
};

static struct task tasks[MAX_TASKS];
static tally task_count;

struct task *task_new(struct site *site, struct random *dice) {
    const unsigned long long index = tally_add(&task_count, 1);
    if (index >= MAX_TASKS) return NULL;
    tasks[index] = (struct task){.site = site, .dice = {random_next(dice)}};
    return &tasks[index];
}

static int run_task(void *arg, void **result) {
    static _Thread_local unsigned depth;
    struct task *const task = arg;
    REQUIRE(tally_add(&task->running, 1) == 0 && task->arg_drops == 0 && !*result);
    note_race(RACE_NESTED, depth++ > 0);
    note_race(RACE_RETRIED, precedo_attempt() > 1);
    task->runs++;
    tally_add(&task->results_made, task->has_drops);
    *result = task;
    const int code = task->act(task);
    depth--;
    tally_add(&task->running, -1ULL);
    return code;
}

void task_drop(void *arg) {
    struct task *const task = arg;
    REQUIRE(tally_read(&task->running) == 0 && task->arg_drops++ == 0);
}

void task_free_result(void *task) {
    tally_add(&((struct task *)task)->results_freed, 1);
}

static void drop_result(void *task) {
    note_race(RACE_WORKER_RELEASED_LAST, precedo_worker_index() >= 0 && ((struct task *)task)->arg_drops);
    task_free_result(task);
}

static bool retry_now_and_then(void *task, precedo_status status, int code) {
    REQUIRE(status == PRECEDO_OVERRAN || (status == PRECEDO_FAILED && code == TASK_ERROR));
    return !random_one_in(&((struct task *)task)->dice, 3);
}

precedo_job task_describe_plainly(struct task *task) {
    return (precedo_job){.run = run_task, .arg = task, .priority = any_priority(&task->dice)};
}

static void add_timing(struct task *task, precedo_job *job) {
    struct random *const dice = &task->dice;
    if (random_one_in(dice, 6)) job->delay = random_one_in(dice, 20) ? PRECEDO_FOREVER : any_short_time(dice);
    if (random_one_in(dice, 6)) job->start_within = random_one_in(dice, 4) ? PATIENCE : any_short_time(dice);
    if (random_one_in(dice, 6)) job->run_limit = random_one_in(dice, 4) ? PATIENCE : any_short_time(dice);
    if (random_one_in(dice, 50)) job->period = PRECEDO_US(200) + any_short_time(dice);
    job->spacing = (precedo_spacing)random_below(dice, 2);
    job->submit_timeout = random_one_in(dice, 16) ? 0 : 1 + any_short_time(dice);
    task->endless = job->period || job->delay == PRECEDO_FOREVER;
    if (!random_one_in(dice, 4)) return;
    job->retries = 1 + random_below(dice, 3);
    job->retry_delay = any_short_time(dice);
    job->retry_jitter = 0.5;
    if (random_one_in(dice, 2)) job->retry_if = retry_now_and_then;
}

precedo_job task_describe(struct task *task) {
    precedo_job job = task_describe_plainly(task);
    task->act = any_act(&task->dice);
    if (random_one_in(&task->dice, 4)) return job;
    task->has_drops = true;
    job.drop_arg = task_drop;
    job.drop_result = drop_result;
    job.tag = (uintptr_t)task;
    job.context = task;
    if (random_one_in(&task->dice, 4)) job.label = "task";
    if (random_one_in(&task->dice, 2)) job.on_done = task_on_done;
    add_timing(task, &job);
    return job;
}

bool site_accepted(struct site *site, precedo_status status, enum stage began) {
    if (status == PRECEDO_OK) return true;
    if (status == PRECEDO_FULL)
        REQUIRE(site->options.max_queued);
    else
        REQUIRE_STATUS(status, PRECEDO_SHUTDOWN);
    note_race(RACE_QUEUE_FULL, status == PRECEDO_FULL);
    note_race(RACE_SHUTDOWN_OVERTOOK_SUBMIT, status == PRECEDO_SHUTDOWN && began == STAGE_OPEN);
    return false;
}

bool task_submit(struct task *task, const precedo_job *job) {
    const enum stage began = current_stage();
    task->accepted =
        site_accepted(task->site, precedo_submit_job(task->site->executor, job, &task->future), began);
    REQUIRE(task->accepted == (task->future != NULL));
    if (!task->accepted) return false;
    tally_add(&task->site->accepted, 1);
    tally_add(&task->callbacks_due, (job->on_done ? 1U : 0U) + (job->completions ? 1U : 0U));
    return true;
}

static void check_simple_ending(const struct task *task, precedo_future *future, precedo_status status) {
    const bool ran = task->runs > 0;
    REQUIRE(task->arg_drops == task->has_drops && tally_read(&task->running) == 0);
    REQUIRE((precedo_future_attempts(future) > 0) == ran && precedo_future_attempts(future) <= task->runs);
    if (status == PRECEDO_OK) REQUIRE(ran && precedo_future_progress(future) == 1);
    if (status == PRECEDO_EXPIRED || status == PRECEDO_FULL) REQUIRE(!ran);
    if (status == PRECEDO_FAILED || status == PRECEDO_OVERRAN) REQUIRE(ran || task->is_dependent);
    note_race(RACE_PREREQUISITE_PASSED_DOWN, status == PRECEDO_FAILED && !ran);
}

void task_check_ending(struct task *task, precedo_future *future) {
    void *result;
    const precedo_status status = precedo_future_get_for(future, 0, &result);
    REQUIRE(status != PRECEDO_TIMEOUT && status <= PRECEDO_FULL && !precedo_future_is_running(future));
    atomic_fetch_or_explicit(&task->status_seen, 1U << status, memory_order_relaxed);
    REQUIRE(precedo_future_is_cancelled(future) == (status == PRECEDO_CANCELLED));
    REQUIRE(precedo_future_error(future) == (status == PRECEDO_FAILED ? TASK_ERROR : 0));
    REQUIRE(strcmp(precedo_future_message(future), status == PRECEDO_FAILED ? "failed" : "") == 0);
    if (!task->act) return;
    REQUIRE(result == task || (!result && status != PRECEDO_OK));
    check_simple_ending(task, future, status);
}

void task_on_done(void *task, precedo_future *future) {
    task_check_ending(task, future);
    tally_add(&((struct task *)task)->callbacks_made, 1);
}

static void audit(const struct task *task) {
    const unsigned long long seen = tally_read(&task->status_seen);
    REQUIRE(task->accepted || task->runs == 0);
    REQUIRE(task->arg_drops == (task->accepted && task->has_drops));
    REQUIRE(tally_read(&task->results_freed) == tally_read(&task->results_made) &&
            !tally_read(&task->items_open));
    REQUIRE(tally_read(&task->callbacks_made) == tally_read(&task->callbacks_due));
    REQUIRE((seen & (seen - 1)) == 0);
    REQUIRE(tally_read(&task->cancels) <= 1);
    if (tally_read(&task->cancels) && seen) REQUIRE(seen == 1U << PRECEDO_CANCELLED);
}

void tasks_audit(void) {
    for (size_t i = 0; i < task_count && i < MAX_TASKS; i++) audit(&tasks[i]);
    task_count = 0;
}
