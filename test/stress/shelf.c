#include "shelf.h"

static _Atomic(struct task *) slots[8];

static void put_in(_Atomic(struct task *) *slot, struct task *task) {
    const struct task *const displaced = atomic_exchange(slot, task);
    if (displaced) precedo_future_release(displaced->future);
}

void shelf_put(struct task *task, struct random *dice) {
    put_in(&slots[random_below(dice, COUNT_OF(slots))], task);
}

struct task *shelf_borrow(struct random *dice) {
    _Atomic(struct task *) *const slot = &slots[random_below(dice, COUNT_OF(slots))];
    struct task *const task = atomic_exchange(slot, NULL);
    if (!task) return NULL;
    precedo_future_retain(task->future);
    put_in(slot, task);
    note_race(RACE_CALL_DURING_DESTROY,
              current_stage() == STAGE_DESTROYING && !precedo_future_is_done(task->future));
    return task;
}

void shelf_empty(void) {
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        struct task *const task = slots[i];
        if (task) task_check_ending(task, task->future);
        put_in(&slots[i], NULL);
    }
}
