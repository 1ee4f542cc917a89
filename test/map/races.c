/* Seeded loops and maps of every kind, raced against urgent jobs, changes of priority, cancel and abort.
 * It has a plain main, so that ThreadSanitizer can run it. The argument is the number of rounds. */
#include <stdio.h>
#include <stdlib.h>

#include "support/support.h"

enum {
    MOST_ITEMS = 3000
};

/* Plain fields: the library has to order every use of them. */
struct round {
    size_t count;
    size_t fails_at;
    size_t stops_at;
    bool flaky; /* Some items yield once, or fail once. */
    precedo_map_options options;
    size_t produced, started, finished;
    unsigned contexts_dropped;
    unsigned char calls[MOST_ITEMS], completions[MOST_ITEMS], finishes[MOST_ITEMS];
};

static int run_index(void *context, size_t index) {
    struct round *round = context;
    const bool first_call = round->calls[index]++ == 0;
    if (round->flaky && first_call && index % 61 == 0) return precedo_yield();
    if (round->flaky && first_call && index % 67 == 0 && round->options.retries) return 1;
    if (index == round->fails_at) return precedo_fail(2, "item %zu", index);
    for (volatile size_t spin = index % 97 == 0 ? 3000 : 0; spin > 0; spin--) {
    }
    round->completions[index]++;
    return 0;
}

static int run_item(void *context, precedo_item *item) {
    item->result = malloc(1);
    item->stop = item->index == ((struct round *)context)->stops_at;
    return run_index(context, item->index);
}

static int produce(void *context, void **input, bool *end) {
    struct round *round = context;
    *end = round->produced++ == round->count;
    if (!*end) *input = malloc(1);
    return 0;
}

static void start_item(void *context, precedo_item *item) {
    struct round *round = context;
    REQUIRE(!round->calls[item->index]);
    round->started++;
}

static void finish_item(void *context, precedo_item *item) {
    struct round *round = context;
    REQUIRE(round->finishes[item->index]++ == 0);
    REQUIRE(!round->options.finish_in_order || item->index == round->finished);
    round->finished++;
}

static void drop_round(void *context) {
    ((struct round *)context)->contexts_dropped++;
}

static precedo_map_options choose_options(struct round *round, struct random *random) {
    const bool hooks = random_one_in(random, 2);
    return (precedo_map_options){
        .run = run_item,
        .context = round,
        .count = round->count,
        .next = random_one_in(random, 3) ? produce : NULL,
        .concurrency = random_below(random, 6),
        .start = hooks ? start_item : NULL,
        .finish = hooks ? finish_item : NULL,
        .finish_in_order = random_one_in(random, 2),
        .window = random_below(random, 8),
        .keep_going = random_one_in(random, 2),
        .discard_results = random_one_in(random, 4),
        .retries = random_one_in(random, 3),
        .retry_delay = PRECEDO_US(random_below(random, 2) * 20),
        .run_limit = random_one_in(random, 5) ? PATIENCE : 0,
        .drop_input = free,
        .drop_result = free,
        .drop_context = drop_round,
    };
}

static precedo_future *begin(precedo_executor *executor, struct round *round, struct random *random) {
    round->count = random_below(random, random_one_in(random, 3) ? MOST_ITEMS : 40);
    round->fails_at = random_one_in(random, 4) ? random_below(random, 1 + (uint32_t)round->count) : SIZE_MAX;
    round->stops_at = SIZE_MAX;
    round->flaky = random_one_in(random, 2);
    precedo_future *future = NULL;
    if (random_one_in(random, 2)) {
        REQUIRE_OK(precedo_for_each(executor, -(int)random_below(random, 2), round->count, run_index, round,
                                    &future));
        return future;
    }
    if (random_one_in(random, 6)) round->stops_at = random_below(random, 1 + (uint32_t)round->count);
    round->options = choose_options(round, random);
    REQUIRE_OK(precedo_submit_map(executor, &round->options, &future));
    return future;
}

/* Returns whether the loop has to end cancelled. */
static bool meddle(precedo_executor *executor, precedo_future *future, struct random *random) {
    size_t ahead = 0;
    for (unsigned left = random_below(random, 8); left > 0; left--) {
        (void)precedo_future_get_for(future, PRECEDO_US(random_below(random, 30)), NULL);
        switch (random_below(random, 8)) {
        case 0: return precedo_future_cancel(future, true);
        case 1:
            if (!precedo_future_cancel(future, false)) break;
            REQUIRE(precedo_future_is_cancelled(future));
            return true;
        case 2: precedo_future_set_priority(future, (int)random_below(random, 5) - 2); break;
        case 3: precedo_future_position(future, &ahead); break;
        case 4: REQUIRE(precedo_future_progress(future) <= 1); break;
        default: post(executor, -(int)random_below(random, 4), job_echo, NULL);
        }
    }
    return false;
}

static void check(const struct round *round, precedo_status status) {
    const bool stops = round->stops_at < round->count;
    const bool fails = round->fails_at < round->count;
    const bool runs_all = status != PRECEDO_CANCELLED && !stops && (!fails || round->options.keep_going);
    if (status != PRECEDO_CANCELLED && !stops) REQUIRE_STATUS(status, fails ? PRECEDO_FAILED : PRECEDO_OK);
    for (size_t i = 0; i < round->count; i++)
        REQUIRE(runs_all ? round->completions[i] == (i != round->fails_at) : round->completions[i] <= 1);
    REQUIRE(round->started == round->finished);
    REQUIRE(round->contexts_dropped == (round->options.run != NULL));
}

static void play(precedo_executor *executor, struct random *random, bool abort, unsigned endings[]) {
    struct round *round = calloc(1, sizeof *round);
    REQUIRE(round != NULL);
    precedo_future *future = begin(executor, round, random);
    const bool cancelled = meddle(executor, future, random);
    if (abort) precedo_executor_shutdown(executor, PRECEDO_ABORT);
    const precedo_status status = precedo_future_get_for(future, PATIENCE, NULL);
    REQUIRE(status != PRECEDO_TIMEOUT);
    REQUIRE(status == PRECEDO_CANCELLED ? cancelled || abort : !cancelled);
    check(round, status);
    endings[status]++;
    free(round);
    precedo_future_release(future);
}

int main(int argc, char **argv) {
    const unsigned long rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : 1500;
    struct random random = {rounds};
    unsigned endings[PRECEDO_FULL + 1] = {0};
    for (unsigned long played = 0; played < rounds; played += 10) {
        precedo_executor *executor =
            EXECUTOR(.workers = 1 + random_below(&random, 4), .urgent_workers = random_below(&random, 2),
                     .oldest_every = random_one_in(&random, 4) ? 3 : 0);
        for (int i = 1; i <= 10; i++) play(executor, &random, i == 10, endings);
        end_executor(executor);
    }
    printf("%u succeeded, %u failed, %u cancelled\n", endings[PRECEDO_OK], endings[PRECEDO_FAILED],
           endings[PRECEDO_CANCELLED]);
    REQUIRE(endings[PRECEDO_OK] && endings[PRECEDO_FAILED] && endings[PRECEDO_CANCELLED]);
    return 0;
}
