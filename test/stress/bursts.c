/* Many plain jobs at once, which is where a long run gets its numbers. */
#include "task.h"

static int count_run(void *runs, void **result) {
    ++*(unsigned char *)runs;
    *result = runs;
    return 0;
}

static void collect(precedo_future *future, const unsigned char *runs) {
    void *result;
    const precedo_status status = precedo_future_get(future, &result);
    if (status == PRECEDO_OK)
        REQUIRE(*runs == 1 && result == runs);
    else
        REQUIRE(*runs == (result != NULL) && (status == PRECEDO_CANCELLED || status == PRECEDO_FULL));
    precedo_future_release(future);
}

static void submit_burst(struct random *dice) {
    precedo_future *futures[MAX_BURST];
    unsigned char runs[MAX_BURST];
    struct site *const site = any_site(dice);
    const uint32_t size = 1 + random_below(dice, longest_burst);
    const uint32_t priorities = 1U << random_below(dice, random_one_in(dice, 8) ? 12 : 4);
    const int lowest = random_one_in(dice, 16) ? -1 : 0;

    uint32_t count = 0;
    for (; count < size; count++) {
        runs[count] = 0;
        const enum stage began = current_stage();
        const int priority = lowest + (int)random_below(dice, priorities);
        const precedo_status status =
            precedo_submit(site->executor, priority, count_run, &runs[count], &futures[count]);
        if (!site_accepted(site, status, began)) break;
        if (random_one_in(dice, 256)) precedo_future_cancel(futures[random_below(dice, count + 1)], false);
    }
    tally_add(&site->accepted, count);
    while (count-- > 0) collect(futures[count], &runs[count]);
}

static const struct operation operations[] = {{submit_burst, 8, true}, {0}};

const struct feature burst_feature = {.operations = operations};
