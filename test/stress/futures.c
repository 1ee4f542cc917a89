/* The calls on a future. */
#include <string.h>

#include "shelf.h"

typedef void use_fn(struct task *task, precedo_future *future, struct random *dice);

static void with_any_future(use_fn *use, struct random *dice) {
    struct task *const task = shelf_borrow(dice);
    if (!task) return;
    use(task, task->future, dice);
    if (precedo_future_is_done(task->future)) task_check_ending(task, task->future);
    precedo_future_release(task->future);
}

static bool is_waiting(const precedo_future *future) {
    size_t ahead;
    const precedo_status status = precedo_future_position(future, &ahead);
    REQUIRE(status == PRECEDO_OK || (status == PRECEDO_TOO_LATE && ahead == 0));
    return status == PRECEDO_OK;
}

static void get(struct task *task, precedo_future *future, struct random *dice) {
    if (!task->endless && random_one_in(dice, 2)) {
        REQUIRE(precedo_future_get(future, NULL) <= PRECEDO_FULL && precedo_future_is_done(future));
        return;
    }
    const bool was_done = precedo_future_is_done(future);
    void *result = task;
    const bool timed_out = precedo_future_get_for(future, any_short_time(dice), &result) == PRECEDO_TIMEOUT;
    REQUIRE(timed_out ? !result && !was_done : precedo_future_is_done(future));
    note_race(timed_out ? RACE_TIMEOUT_BEAT_END : RACE_END_BEAT_TIMEOUT, !was_done);
}

static void cancel(struct task *task, precedo_future *future, struct random *dice) {
    const bool was_waiting = is_waiting(future);
    dawdle(dice);
    const bool cancelled = precedo_future_cancel(future, false);
    tally_add(&task->cancels, cancelled);
    if (cancelled) REQUIRE(precedo_future_is_cancelled(future));
    note_race(RACE_CANCEL_BEAT_WORKER, cancelled);
    note_race(RACE_WORKER_BEAT_CANCEL, was_waiting && !cancelled && precedo_future_attempts(future) > 0);
}

static void interrupt(struct task *task, precedo_future *future, struct random *dice) {
    if (random_one_in(dice, 4)) {
        REQUIRE(precedo_future_cancel_and_wait(future, NULL) <= PRECEDO_FULL);
    } else if (precedo_future_cancel(future, true)) {
        tally_add(&task->cancels, 1);
        note_race(RACE_INTERRUPTED, !precedo_future_is_done(future));
    }
}

static void set_priority(struct task *task, precedo_future *future, struct random *dice) {
    const bool was_waiting = task->act && is_waiting(future);
    dawdle(dice);
    const precedo_status status = precedo_future_set_priority(future, any_priority(dice));
    REQUIRE(status == PRECEDO_OK || status == PRECEDO_TOO_LATE);
    note_race(status == PRECEDO_OK ? RACE_PRIORITY_BEAT_WORKER : RACE_WORKER_BEAT_PRIORITY, was_waiting);
}

static void inspect_and_take(struct task *task, precedo_future *future, struct random *dice) {
    const double progress = precedo_future_progress(future);
    REQUIRE(progress >= 0 && progress <= 1);
    const bool was_done = precedo_future_is_done(future);
    const int priority = precedo_future_priority(future);
    REQUIRE(!was_done || priority == precedo_future_priority(future));
    REQUIRE(!*precedo_future_label(future) || strcmp(precedo_future_label(future), "task") == 0);
    if (!task->act || !task->has_drops) return;
    REQUIRE(precedo_future_tag(future) == (uintptr_t)task);
    void *const result = random_one_in(dice, 2) ? precedo_future_take(future) : NULL;
    if (result) task_free_result(result);
}

static void use_any_future(struct random *dice) {
    static use_fn *const uses[] = {get, get, cancel, interrupt, set_priority, set_priority, inspect_and_take};
    with_any_future(uses[random_below(dice, COUNT_OF(uses))], dice);
}

static const struct operation operations[] = {{use_any_future, 70, false}, {0}};

const struct feature future_feature = {.operations = operations};
