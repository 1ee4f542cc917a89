/* precedo_for_each and maps. */
#include "acts.h"
#include "shelf.h"

enum {
    MAX_ITEMS = 24
};

static struct task *new_loop(struct site *site, struct random *dice) {
    struct task *const task = task_new(site, dice);
    if (task) task->item_count = random_below(dice, MAX_ITEMS + 1);
    return task;
}

/* Items run side by side, so each has dice of its own. */
static struct random dice_for(const struct task *task, size_t index) {
    return (struct random){task->dice.state + index * 1000 + precedo_attempt()};
}

static int run_item(void *context, size_t index) {
    struct task *const task = context;
    struct random dice = dice_for(task, index);
    REQUIRE(index < task->item_count && task->arg_drops == 0);
    note_race(RACE_LOOP_SHARED, tally_add(&task->running, 1) > 0);
    if (random_one_in(&dice, 16)) precedo_sleep(any_short_time(&dice));
    tally_add(&task->running, -1ULL);
    if (random_one_in(&dice, 40)) return precedo_fail(TASK_ERROR, "failed");
    const unsigned long long bit = 1ULL << index;
    REQUIRE(!(atomic_fetch_or_explicit(&task->items_done, bit, memory_order_relaxed) & bit) ||
            precedo_attempt() > 1);
    return 0;
}

static void check_items(const struct task *task, precedo_status status) {
    const unsigned long long done = tally_read(&task->items_done);
    const bool all_done = done == (1ULL << task->item_count) - 1;
    REQUIRE(tally_read(&task->running) == 0 && (all_done || status != PRECEDO_OK));
    note_race(RACE_LOOP_CUT_SHORT, status == PRECEDO_CANCELLED && done && !all_done);
}

static void check_loop(void *arg, precedo_future *future) {
    const struct task *const task = arg;
    REQUIRE(task->arg_drops == task->has_drops);
    check_items(task, precedo_future_get(future, NULL));
    task_on_done(arg, future);
}

static void shelve(struct task *task, precedo_status status, enum stage began, struct random *dice) {
    task->accepted = site_accepted(task->site, status, began);
    if (!task->accepted) return;
    tally_add(&task->site->accepted, 1);
    tally_add(&task->callbacks_due, 1);
    REQUIRE_OK(precedo_future_on_done(task->future, check_loop, task));
    shelf_put(task, dice);
}

static void submit_for_each(struct random *dice) {
    struct task *const task = new_loop(any_site(dice), dice);
    if (!task) return;
    const enum stage began = current_stage();
    const precedo_status status = precedo_for_each(task->site->executor, any_priority(dice), task->item_count,
                                                   run_item, task, &task->future);
    shelve(task, status, began, dice);
}

static int act_run_a_loop(struct task *outer) {
    struct task *const task = new_loop(outer->site, &outer->dice);
    if (!task) return 0;
    const precedo_status status = precedo_for_each(task->site->executor, any_priority(&outer->dice),
                                                   task->item_count, run_item, task, NULL);
    REQUIRE(status <= PRECEDO_SHUTDOWN);
    check_items(task, status);
    note_race(RACE_LOOP_IN_JOB, status == PRECEDO_OK);
    return 0;
}

static void submit_job_that_loops(struct random *dice) {
    struct task *const task = task_new(any_site(dice), dice);
    if (!task) return;
    const precedo_job job = task_describe(task);
    task->act = act_run_a_loop;
    if (task_submit(task, &job)) shelf_put(task, dice);
}

/* Maps. The producer counts in `runs`, which is not atomic: its calls must not overlap. */

static int run_map_item(void *context, precedo_item *item) {
    struct task *const task = context;
    tally_add(&task->results_made, 1);
    item->result = task;
    return run_item(context, item->index);
}

static int produce(void *context, void **input, bool *end) {
    struct task *const task = context;
    *end = task->runs == task->item_count;
    if (*end) return 0;
    task->runs++;
    tally_add(&task->items_open, 1);
    *input = task;
    return 0;
}

static void drop_input(void *task) {
    tally_add(&((struct task *)task)->items_open, -1ULL);
}

static void start_item(void *task, precedo_item *item) {
    REQUIRE(!item->result);
    tally_add(&((struct task *)task)->items_open, 1);
}

static void finish_item(void *task, precedo_item *item) {
    REQUIRE(item->code == (item->status == PRECEDO_FAILED ? TASK_ERROR : 0));
    drop_input(task);
}

static void add_map_options(precedo_map_options *options, struct random *dice) {
    options->concurrency = random_below(dice, 4);
    options->start_in_order = random_one_in(dice, 4);
    options->keep_going = random_one_in(dice, 2);
    options->discard_results = random_one_in(dice, 2);
    if (random_one_in(dice, 3)) {
        options->next = produce;
        options->drop_input = drop_input;
    }
    if (random_one_in(dice, 2)) {
        options->start = start_item;
        options->finish = finish_item;
        options->finish_in_order = random_one_in(dice, 2);
        options->window = random_below(dice, 4);
    }
    if (random_one_in(dice, 3)) {
        options->retries = 2;
        options->retry_delay = any_short_time(dice);
    }
    if (random_one_in(dice, 4)) options->run_limit = any_short_time(dice);
}

static void submit_map(struct random *dice) {
    struct task *const task = new_loop(any_site(dice), dice);
    if (!task) return;
    task->has_drops = true;
    precedo_map_options options = {.run = run_map_item,
                                   .context = task,
                                   .count = task->item_count,
                                   .priority = any_priority(dice),
                                   .drop_result = task_free_result,
                                   .drop_context = task_drop};
    add_map_options(&options, dice);
    const enum stage began = current_stage();
    shelve(task, precedo_submit_map(task->site->executor, &options, &task->future), began, dice);
}

static const struct operation operations[] = {
    {submit_for_each, 4, true}, {submit_job_that_loops, 2, true}, {submit_map, 6, true}, {0}};

const struct feature loop_feature = {.operations = operations};
