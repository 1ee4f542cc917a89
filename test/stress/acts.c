#include "acts.h"

#include "shelf.h"

int act_succeed(struct task *task) {
    const precedo_executor_options *const options = &task->site->options;
    REQUIRE((unsigned)precedo_worker_index() < options->workers + options->urgent_workers);
    precedo_set_progress(0.5);
    return 0;
}

static int act_fail(struct task *task) {
    dawdle(&task->dice);
    return precedo_fail(TASK_ERROR, "failed");
}

static void hear_stop(void *heard) {
    ++*(unsigned *)heard;
    note_race(RACE_STOP_CALLBACK, precedo_attempt() == 0);
}

static int act_sleep(struct task *task) {
    unsigned heard = 0;
    precedo_on_stop(hear_stop, &heard);
    const bool stopped = precedo_sleep(any_short_time(&task->dice)) == PRECEDO_CANCELLED;
    precedo_on_stop(NULL, NULL);
    REQUIRE(stopped ? heard == 1 && precedo_stop_requested() : heard <= 1);
    return 0;
}

static int act_yield(struct task *task) {
    dawdle(&task->dice);
    const bool told = precedo_should_yield();
    note_race(RACE_TOLD_TO_YIELD, told);
    return task->runs < 4 && (told || random_one_in(&task->dice, 2)) ? precedo_yield() : 0;
}

bool may_wait_for(const struct site *site, const struct task *task) {
    return !task->endless && task->site >= site;
}

bool wait_was_possible(precedo_status status) {
    REQUIRE(status != PRECEDO_TIMEOUT && (status <= PRECEDO_FULL || status == PRECEDO_DEADLOCK));
    return status != PRECEDO_DEADLOCK;
}

static void wait_and_release(const struct task *task, struct task *target) {
    if (may_wait_for(task->site, target)) {
        const bool ended = wait_was_possible(precedo_future_get(target->future, NULL));
        if (ended) task_check_ending(target, target->future);
        note_race(RACE_CYCLE, !ended && target != task);
    }
    precedo_future_release(target->future);
}

static int act_wait_for_a_stranger(struct task *task) {
    struct task *const stranger = shelf_borrow(&task->dice);
    if (stranger) wait_and_release(task, stranger);
    return 0;
}

static int act_wait_for_a_child(struct task *task) {
    const enum stage began = current_stage();
    struct task *const child = task_new(task->site, &task->dice);
    if (!child) return 0;
    const precedo_job job = task_describe(child);
    if (!task_submit(child, &job)) return 0;
    note_race(RACE_SUBMIT_DURING_DRAIN, began >= STAGE_CLOSING);
    precedo_future_retain(child->future);
    shelf_put(child, &task->dice);
    wait_and_release(task, child);
    return 0;
}

act_fn *any_act(struct random *dice) {
    static act_fn *const acts[] = {act_succeed, act_succeed, act_succeed,          act_fail,
                                   act_sleep,   act_yield,   act_wait_for_a_child, act_wait_for_a_stranger};
    return acts[random_below(dice, COUNT_OF(acts))];
}
