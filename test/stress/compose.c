/* Callbacks, waits for several futures, prerequisites, promises and completion queues. */
#include <poll.h>

#include "acts.h"
#include "shelf.h"

/* Borrowing several futures */

enum {
    MAX_SEVERAL = 7
};

struct several {
    precedo_future *futures[MAX_SEVERAL];
    size_t count;
    bool endless;
};

/* Only those that a job of this site may depend on. */
static struct several borrow_several(const struct site *site, struct random *dice) {
    struct several several = {0};
    for (uint32_t tries = 1 + random_below(dice, random_one_in(dice, 4) ? MAX_SEVERAL : 2); tries > 0;
         tries--) {
        const struct task *const task = shelf_borrow(dice);
        if (task && task->site && task->site < site) {
            precedo_future_release(task->future);
        } else if (task) {
            several.futures[several.count++] = task->future;
            several.endless |= task->endless;
        }
    }
    return several;
}

static void release_several(const struct several *several) {
    for (size_t i = 0; i < several->count; i++) precedo_future_release(several->futures[i]);
}

/* Waits */

static precedo_status wait_in_any_way(const struct several *several, precedo_duration timeout,
                                      struct random *dice) {
    size_t index = 0;
    const uint32_t way = random_below(dice, 5);
    precedo_status status;
    if (way < 2)
        status = precedo_wait_all(several->futures, several->count, timeout);
    else if (way < 4)
        status = precedo_wait_any(several->futures, several->count, timeout, &index);
    else
        status = precedo_wait_first_success(several->futures, several->count, timeout, &index);

    for (size_t i = 0; i < several->count; i++)
        if (status == PRECEDO_FAILED || (status == PRECEDO_OK && (way < 2 || i == index)))
            REQUIRE(precedo_future_is_done(several->futures[i]));
    if (status == PRECEDO_OK && way == 4) REQUIRE_OK(precedo_future_get(several->futures[index], NULL));
    return status;
}

static void wait_for_several_as(const struct site *site, bool in_job, struct random *dice) {
    const struct several several = borrow_several(site, dice);
    if (several.count == 0) return;
    const bool timed = several.endless || random_one_in(dice, 2);
    const precedo_status status =
        wait_in_any_way(&several, timed ? any_short_time(dice) : PRECEDO_FOREVER, dice);
    REQUIRE(status == PRECEDO_OK || status == PRECEDO_FAILED || (timed && status == PRECEDO_TIMEOUT) ||
            (in_job && status == PRECEDO_DEADLOCK));
    release_several(&several);
}

static void wait_for_several(struct random *dice) {
    wait_for_several_as(sites, false, dice);
}

static int act_wait_for_several(struct task *task) {
    wait_for_several_as(task->site, true, &task->dice);
    return 0;
}

/* Prerequisites */

static int act_check_prerequisites(struct task *task) {
    for (size_t i = 0; precedo_prerequisite(i); i++) REQUIRE(precedo_future_is_done(precedo_prerequisite(i)));
    note_race(RACE_DEPENDENT_RAN, precedo_prerequisite(0) != NULL);
    return random_one_in(&task->dice, 4) ? act_wait_for_several(task) : 0;
}

static void submit_dependent(struct random *dice) {
    struct task *const task = task_new(any_site(dice), dice);
    if (!task) return;
    precedo_job job = task_describe(task);
    const struct several several = borrow_several(task->site, dice);
    job.after = several.futures;
    job.after_count = several.count;
    job.after_rule = (precedo_after_rule)random_below(dice, 2);
    task->act = act_check_prerequisites;
    task->is_dependent = true;
    task->endless |= several.endless;
    if (task_submit(task, &job)) shelf_put(task, dice);
    release_several(&several);
}

/* Callbacks */

static _Thread_local const struct task *called_back_here;

static void note_call_back(void *task, precedo_future *future) {
    called_back_here = task;
    task_on_done(task, future);
}

static void add_callback(struct random *dice) {
    struct task *const task = shelf_borrow(dice);
    if (!task) return;
    const bool was_done = precedo_future_is_done(task->future);
    dawdle(dice);
    called_back_here = NULL;
    tally_add(&task->callbacks_due, 1);
    REQUIRE_OK(precedo_future_on_done(task->future, note_call_back, task));
    REQUIRE(called_back_here == task || !was_done);
    note_race(called_back_here == task ? RACE_END_BEAT_CALLBACK : RACE_CALLBACK_IN_TIME, !was_done);
    precedo_future_release(task->future);
}

/* Promises */

static _Atomic(precedo_promise *) open_promise;

static void settle(precedo_promise *promise, struct random *dice) {
    struct task *const task = (struct task *)(uintptr_t)precedo_future_tag(precedo_promise_future(promise));
    precedo_promise_set_running(promise, random_one_in(dice, 2), 1);
    precedo_promise_set_progress(promise, 0.5);
    precedo_promise_set_priority(promise, any_priority(dice));
    const uint32_t way = random_below(dice, 4);
    tally_add(&task->results_made, way > 1);
    if (way > 0) {
        const precedo_status status = way > 1 ? precedo_promise_resolve(promise, task)
                                              : precedo_promise_fail(promise, TASK_ERROR, "failed");
        REQUIRE(status == PRECEDO_OK || status == PRECEDO_TOO_LATE);
        REQUIRE(precedo_future_is_cancelled(task->future) == (status == PRECEDO_TOO_LATE));
        note_race(RACE_CANCEL_BEAT_PROMISE, status == PRECEDO_TOO_LATE);
    }
    precedo_promise_release(promise);
}

/* Each new promise settles the one before, which was most likely another thread's. */
static void make_promise(struct random *dice) {
    struct task *const task = task_new(NULL, dice);
    precedo_promise *promise = NULL;
    if (task) {
        const precedo_promise_options options = {.drop_result = task_free_result, .tag = (uintptr_t)task};
        task->endless = task->accepted = true;
        REQUIRE_OK(precedo_promise_create(&options, &promise, &task->future));
        shelf_put(task, dice);
    }
    precedo_promise *const earlier = atomic_exchange(&open_promise, promise);
    if (earlier) settle(earlier, dice);
}

/* Completion queues */

static precedo_completions *completions;

static void submit_to_completions(struct random *dice) {
    struct task *const task = task_new(any_site(dice), dice);
    if (!task) return;
    precedo_job job = task_describe(task);
    job.completions = completions;
    job.context = task;
    if (task_submit(task, &job)) shelf_put(task, dice);
}

static void add_to_completions(struct random *dice) {
    struct task *const task = shelf_borrow(dice);
    if (!task) return;
    tally_add(&task->callbacks_due, 1);
    REQUIRE_OK(precedo_completions_add(completions, task->future, task));
    precedo_future_release(task->future);
}

static size_t take_some(void) {
    precedo_completion taken[8];
    const size_t count = precedo_completions_take(completions, taken, COUNT_OF(taken));
    for (size_t i = 0; i < count; i++) {
        task_on_done(taken[i].context, taken[i].future);
        precedo_future_release(taken[i].future);
    }
    note_race(RACE_COMPLETION_TAKEN, count > 0);
    return count;
}

static void take_completions(struct random *dice) {
    const precedo_status status = precedo_completions_wait(completions, any_short_time(dice) / 8);
    REQUIRE(status == PRECEDO_OK || status == PRECEDO_TIMEOUT);
    take_some();
}

static void destroy_completions_early(struct random *dice) {
    const struct task *const task = shelf_borrow(dice);
    if (!task) return;
    precedo_completions *doomed;
    REQUIRE_OK(precedo_completions_create(&doomed));
    REQUIRE_OK(precedo_completions_add(doomed, task->future, NULL));
    dawdle(dice);
    precedo_completions_destroy(doomed);
    note_race(RACE_COMPLETIONS_DESTROYED_EARLY, !precedo_future_is_done(task->future));
    precedo_future_release(task->future);
}

static void open_compose(struct random *dice) {
    (void)dice;
    REQUIRE_OK(precedo_completions_create(&completions));
}

static void close_compose(void) {
    precedo_promise_release(atomic_exchange(&open_promise, NULL));
    for (bool more = true; more;) {
        const bool readable =
            poll(&(struct pollfd){precedo_completions_fd(completions), POLLIN, 0}, 1, 0) == 1;
        more = take_some() > 0;
        REQUIRE(readable || !more);
    }
    precedo_completions_destroy(completions);
}

static const struct operation operations[] = {
    {wait_for_several, 6, false}, {submit_dependent, 16, true},          {add_callback, 8, false},
    {make_promise, 4, false},     {submit_to_completions, 6, true},      {add_to_completions, 3, false},
    {take_completions, 3, false}, {destroy_completions_early, 1, false}, {0},
};

const struct feature compose_feature = {operations, .open = open_compose, .close = close_compose};
