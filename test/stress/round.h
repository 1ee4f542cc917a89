/* One life of two executors with random options, used by several clients at once. */
#ifndef PRECEDO_STRESS_ROUND_H
#define PRECEDO_STRESS_ROUND_H

#include "races.h"
#include "support/support.h"
#include "tally.h"

enum stage {
    STAGE_OPEN,
    STAGE_SHUTTING_DOWN,
    STAGE_CLOSING, /* Clients are to stop naming the executors. */
    STAGE_DESTROYING,
    STAGE_OVER
};

/* Jobs wait only for jobs of their own site or a later one, or all workers could wait for each other. */
struct site {
    precedo_executor *executor;
    precedo_executor_options options;
    bool may_be_timed;
    tally accepted;
    tally failures;
};

enum {
    SITES = 2,
    MAX_BURST = 8192
};

extern struct site sites[SITES];
extern unsigned longest_burst;

enum stage current_stage(void);

/* One thing that a client may do next. */
struct operation {
    void (*perform)(struct random *dice);
    unsigned weight;
    bool names_executor;
};

/* A part of the API. To add one, write a file like the others and list it in round.c. */
struct feature {
    const struct operation *operations; /* Ended by a zeroed entry. */
    void (*open)(struct random *dice);  /* These may be NULL. After the executors have been created. */
    void (*when_idle)(void);            /* In some rounds, with the executors idle for good. */
    void (*close)(void);                /* After they have been destroyed. */
};

extern const struct feature executor_feature, future_feature, burst_feature, compose_feature, group_feature,
    loop_feature, statistics_feature;

/* Returns how many jobs were accepted. Any that did not end exactly once aborts the program. */
unsigned long long play_round(uint64_t seed);

struct site *any_site(struct random *dice);
int any_priority(struct random *dice);

/* Zero, or up to a few hundred microseconds. */
precedo_duration any_short_time(struct random *dice);

/* Lets a few instructions or a few microseconds go by. */
void dawdle(struct random *dice);

#endif
