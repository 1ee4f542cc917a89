/* Loops and maps: sharing out the items, and ending while runners start, yield, park and retry. */
#include "os/clock.h"
#include "probe.h"
#include "process.h"

enum {
    MAX_ITEMS = 6
};

struct items {
    size_t count;
    int runs[MAX_ITEMS]; /* Data, so two runs of one item also race. */
    int running;
    size_t failing;         /* An item that fails, unless it is 0. */
    int produced, finished; /* Data too, so calls that overlap race. */
    int dropped;
    instant last_return;
};

static int run_item(void *context, size_t index) {
    struct items *const items = context;
    machine_note(true);
    data_write(&items->runs[index], items->runs[index] + 1);
    items->running++;
    precedo_stop_requested(); /* A step, so that the item can be caught running. */
    machine_note(true);
    items->running--;
    return index && index == items->failing;
}

/* Waits for the loop and checks its items: none ran twice, and all ran if it succeeded. */
static precedo_status finish_loop(precedo_future *loop, const struct items *items) {
    const precedo_status status = precedo_future_get(loop, NULL);
    CHECK(!items->running);
    for (size_t i = 0; i < items->count; i++)
        CHECK(data_read(&items->runs[i]) == 1 || (status != PRECEDO_OK && !items->runs[i]));
    precedo_future_release(loop);
    return status;
}

static precedo_future *start_loop(precedo_executor *executor, struct items *items) {
    precedo_future *loop = NULL;
    CHECK_OK(precedo_for_each(executor, PRECEDO_BATCH, items->count, run_item, items, &loop));
    return loop;
}

static void share_out(size_t count) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct items items = {.count = count};
    precedo_future *const loop = start_loop(executor, &items);
    machine_explore(true);
    CHECK_OK(finish_loop(loop, &items));
    executor_end(executor);
}

SCENARIO(loop, steal_against_the_owner, SMALL) {
    share_out(2);
}

SCENARIO(loop, steal_back_and_forth, LARGE) {
    share_out(MAX_ITEMS);
}

SCENARIO(loop, steal_without_the_heavy_fence, LARGE) {
    process_deny_heavy_fence();
    share_out(4);
}

SCENARIO(loop, failure_against_a_steal, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct items items = {.count = 4, .failing = 1};
    precedo_future *const loop = start_loop(executor, &items);
    machine_explore(true);
    CHECK_STATUS(finish_loop(loop, &items), PRECEDO_FAILED);
    EITHER(items.runs[3]);
    executor_end(executor);
}

/* The urgent job keeps its worker, so a runner that yielded to it must not be waited for. */
SCENARIO(loop, last_item_against_a_yield, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct items items = {.count = 3};
    struct probe urgent = {.executor = executor, .detached = true, .body = body_pass_gate};
    precedo_future *const loop = start_loop(executor, &items);
    machine_explore(true);
    probe_submit(&urgent);
    CHECK_OK(finish_loop(loop, &items));
    gate_open(&urgent.gate);
    executor_end(executor);
}

static void cancel_loop(bool interrupt) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct items items = {.count = 2};
    precedo_future *const loop = start_loop(executor, &items);
    machine_explore(true);
    const bool cancelled = EITHER(precedo_future_cancel(loop, interrupt));
    if (cancelled && !interrupt) CHECK(precedo_future_is_done(loop));
    CHECK_STATUS(finish_loop(loop, &items), cancelled ? PRECEDO_CANCELLED : PRECEDO_OK);
    executor_end(executor);
}

SCENARIO(loop, cancel_against_runners, LARGE) {
    cancel_loop(false);
}

SCENARIO(loop, interrupt_against_runners, LARGE) {
    cancel_loop(true);
}

SCENARIO(loop, abort_against_runners, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct items items = {.count = 2};
    precedo_future *const loop = start_loop(executor, &items);
    machine_explore(true);
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    EITHER(finish_loop(loop, &items) == PRECEDO_OK);
    executor_end(executor);
}

SCENARIO(loop, release_against_its_end, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct items items = {.count = 2};
    precedo_future *const loop = start_loop(executor, &items);
    machine_explore(true);
    size_t ahead = 0;
    precedo_future_position(loop, &ahead);
    EITHER(precedo_future_progress(loop) == 1);
    precedo_future_release(loop);
    CHECK_OK(precedo_executor_destroy(executor));
    CHECK(data_read(&items.runs[0]) == 1 && data_read(&items.runs[1]) == 1);
}

SCENARIO(loop, promotion_and_demotion_against_runners, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 2, .urgent_workers = 1);
    struct items items = {.count = 3};
    precedo_future *const loop = start_loop(executor, &items);
    machine_explore(true);
    thread_promote(loop);
    EITHER(precedo_future_set_priority(loop, PRECEDO_BATCH) == PRECEDO_OK);
    CHECK_OK(finish_loop(loop, &items));
    executor_end(executor);
}

SCENARIO(loop, eviction_against_a_start, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 2, .max_queued = 1, .on_full = PRECEDO_EVICT);
    struct items items = {.count = 2};
    struct probe newcomer = {.executor = executor, .detached = true};
    precedo_future *const loop = start_loop(executor, &items);
    machine_explore(true);
    probe_submit(&newcomer);
    const bool was_done = precedo_future_is_done(loop);
    if (EITHER(finish_loop(loop, &items) == PRECEDO_FULL))
        CHECK(was_done && !items.runs[0] && !items.runs[1]);
    executor_end(executor);
}

static int body_run_loop(struct probe *self) {
    struct items items = {.count = 3};
    return (int)finish_loop(start_loop(self->executor, &items), &items);
}

SCENARIO(loop, nested_against_another_worker, LARGE) {
    struct probe job = {.executor = EXECUTOR(.workers = 2), .body = body_run_loop};
    probe_submit(&job);
    machine_explore(true);
    CHECK_OK(probe_finish(&job));
    executor_end(job.executor);
}

/* Maps */

static int run_map_item(void *context, precedo_item *item) {
    return run_item(context, item->index);
}

static int produce(void *context, void **input, bool *end) {
    struct items *const items = context;
    *input = items;
    *end = data_read(&items->produced) == (int)items->count;
    data_write(&items->produced, items->produced + !*end);
    return 0;
}

static void drop_input(void *input) {
    machine_note(true);
    ((struct items *)input)->dropped++;
}

static void finish_item(void *context, precedo_item *item) {
    struct items *const items = context;
    data_read(&items->runs[item->index]);
    CHECK(data_read(&items->finished) == (int)item->index);
    data_write(&items->finished, items->finished + 1);
}

static precedo_future *start_map(precedo_executor *executor, struct items *items,
                                 precedo_map_options options) {
    if (!options.run) options.run = run_map_item;
    options.context = items;
    options.count = items->count;
    precedo_future *map = NULL;
    CHECK_OK(precedo_submit_map(executor, &options, &map));
    return map;
}

static void run_map(size_t count, precedo_map_options options) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct items items = {.count = count};
    precedo_future *const map = start_map(executor, &items, options);
    machine_explore(true);
    CHECK_OK(finish_loop(map, &items));
    CHECK(!options.finish || data_read(&items.finished) == (int)count);
    executor_end(executor);
}

SCENARIO(map, runner_parks_for_the_producer, LARGE) {
    run_map(3, (precedo_map_options){.next = produce});
}

SCENARIO(map, runner_parks_for_the_window, LARGE) {
    run_map(4, (precedo_map_options){.finish = finish_item, .finish_in_order = true, .window = 2});
}

SCENARIO(map, cancel_against_parked_runners, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct items items = {.count = 3};
    precedo_future *const map = start_map(executor, &items,
                                          (precedo_map_options){.next = produce,
                                                                .drop_input = drop_input,
                                                                .finish = finish_item,
                                                                .finish_in_order = true,
                                                                .window = 1});
    machine_explore(true);
    const bool cancelled = EITHER(precedo_future_cancel(map, true));
    CHECK_STATUS(finish_loop(map, &items), cancelled ? PRECEDO_CANCELLED : PRECEDO_OK);
    CHECK(items.dropped == data_read(&items.produced));
    executor_end(executor);
}

static int fail_every_item(void *context, precedo_item *item) {
    run_map_item(context, item);
    return precedo_fail(1, "item %zu", item->index);
}

static bool retries_first_item(void *context, const precedo_item *item) {
    (void)context;
    return item->index == 0;
}

/* The first item is to wait longer than any schedule, so the second one's failure has to cut that short. */
SCENARIO(map, failure_against_a_back_off, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    struct items items = {.count = 2};
    precedo_future *const map = start_map(
        executor, &items,
        (precedo_map_options){
            .run = fail_every_item, .retries = 1, .retry_delay = TOO_LONG, .retry_if = retries_first_item});
    machine_explore(true);
    CHECK_STATUS(finish_loop(map, &items), PRECEDO_FAILED);
    executor_end(executor);
}

/* A limit that fires as one item returns must not be held against the next. */
static int check_own_limit(void *context, precedo_item *item) {
    struct items *const items = context;
    run_map_item(context, item);
    if (precedo_stop_requested()) CHECK(clock_now() >= items->last_return + TICK);
    items->last_return = clock_now();
    return 0;
}

SCENARIO(map, run_limit_against_the_next_item, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct items items = {.count = 2};
    precedo_future *const map =
        start_map(executor, &items,
                  (precedo_map_options){.run = check_own_limit, .run_limit = TICK, .keep_going = true});
    machine_explore(true);
    EITHER(finish_loop(map, &items) == PRECEDO_OVERRAN);
    CHECK(items.runs[0] && items.runs[1]);
    executor_end(executor);
}
