#include "round.h"

#include <limits.h>
#include <sched.h>

#include "shelf.h"
#include "task.h"

enum {
    CLIENTS = 4,
    MAX_WEIGHT = 1024
};

static const struct feature *const features[] = {&executor_feature,  &future_feature, &burst_feature,
                                                 &compose_feature,   &group_feature,  &loop_feature,
                                                 &statistics_feature};

struct site sites[SITES];
unsigned longest_burst = 16;

static tally stage;
static struct counter clients_off_the_executors;

/* Each operation, as often as its weight. */
static const struct operation *lottery[MAX_WEIGHT];
static unsigned lottery_size;

enum stage current_stage(void) {
    return (enum stage)tally_read(&stage);
}

struct site *any_site(struct random *dice) {
    return &sites[random_one_in(dice, 4)];
}

int any_priority(struct random *dice) {
    if (random_one_in(dice, 50)) return random_one_in(dice, 2) ? INT_MIN : INT_MAX;
    return (int)random_below(dice, 8) - 3;
}

precedo_duration any_short_time(struct random *dice) {
    return random_one_in(dice, 4) ? 0 : 1 + random_below(dice, 1U << (8 + random_below(dice, 11)));
}

void dawdle(struct random *dice) {
    if (random_one_in(dice, 16)) sched_yield();
    for (volatile uint32_t steps = random_below(dice, 1U << random_below(dice, 12)); steps > 0;) steps--;
}

static void fill_lottery(void) {
    for (size_t i = 0; i < COUNT_OF(features); i++)
        for (const struct operation *operation = features[i]->operations; operation->perform; operation++) {
            REQUIRE(lottery_size + operation->weight <= MAX_WEIGHT);
            for (unsigned n = 0; n < operation->weight; n++) lottery[lottery_size++] = operation;
        }
}

static precedo_status be_a_client(void *seed) {
    struct random dice = {(uintptr_t)seed};
    while (current_stage() < STAGE_CLOSING) lottery[random_below(&dice, lottery_size)]->perform(&dice);
    counter_add(&clients_off_the_executors);
    while (current_stage() < STAGE_OVER) {
        const struct operation *const operation = lottery[random_below(&dice, lottery_size)];
        if (!operation->names_executor) operation->perform(&dice);
        if (random_one_in(&dice, 16)) let_pass(1);
    }
    return PRECEDO_OK;
}

static void count_failure(void *site, const precedo_failure *failure) {
    tally_add(&((struct site *)site)->failures, 1);
    note_race(RACE_EVICTED, failure->status == PRECEDO_FULL);
    note_race(RACE_EXPIRED, failure->status == PRECEDO_EXPIRED);
    note_race(RACE_OVERRAN, failure->status == PRECEDO_OVERRAN);
}

static void open_site(struct site *site, struct random *dice) {
    *site = (struct site){.options = {.context = site, .on_failure = count_failure, .stack_size = 2 * MIB}};
    precedo_executor_options *const options = &site->options;
    options->workers = 1 + random_below(dice, 4);
    if (random_one_in(dice, 2)) options->urgent_workers = 1 + random_below(dice, 2);
    if (random_one_in(dice, 8)) options->worker_nice = 1;
    if (random_one_in(dice, 6)) options->oldest_every = 2 + random_below(dice, 4);
    if (random_one_in(dice, 4)) options->max_queued = 1 + random_below(dice, 16);
    options->on_full = (precedo_on_full)random_below(dice, 3);
    site->may_be_timed = random_one_in(dice, 4);
    site->executor = start_executor(options);
}

static void shut_down(struct random *dice) {
    tally_add(&stage, 1);
    for (int i = 0; i < SITES; i++)
        precedo_executor_shutdown(sites[i].executor, random_one_in(dice, 3) ? PRECEDO_ABORT : PRECEDO_DRAIN);
    dawdle(dice);
    if (random_one_in(dice, 4)) precedo_executor_shutdown(any_site(dice)->executor, PRECEDO_ABORT);
    tally_add(&stage, 1);
    counter_await(&clients_off_the_executors, CLIENTS);
}

static void check_when_idle(void) {
    for (int i = 0; i < SITES; i++) REQUIRE_OK(call_wait_idle(sites[i].executor));
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (features[i]->when_idle) features[i]->when_idle();
}

static void destroy(void) {
    tally_add(&stage, 1);
    for (int i = 0; i < SITES; i++) end_executor(sites[i].executor);
    tally_add(&stage, 1);
}

unsigned long long play_round(uint64_t seed) {
    struct random dice = {seed};
    if (!lottery_size) fill_lottery();
    stage = STAGE_OPEN;
    clients_off_the_executors = (struct counter){0};
    for (int i = 0; i < SITES; i++) open_site(&sites[i], &dice);
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (features[i]->open) features[i]->open(&dice);

    struct caller clients[CLIENTS];
    for (int i = 0; i < CLIENTS; i++)
        caller_start(&clients[i], be_a_client, (void *)(uintptr_t)random_next(&dice));
    let_pass(random_below(&dice, (uint32_t)PRECEDO_MS(20)) + longest_burst * PRECEDO_US(10));
    shut_down(&dice);
    if (random_one_in(&dice, 3)) check_when_idle();
    destroy();
    for (int i = 0; i < CLIENTS; i++) caller_join(&clients[i]);

    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (features[i]->close) features[i]->close();
    shelf_empty();
    tasks_audit();
    return tally_read(&sites[0].accepted) + tally_read(&sites[1].accepted);
}
