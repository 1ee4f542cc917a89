/* Learning whether to spin before a sleep. A spin that pays saves a wake-up, which costs several spins, so a
 * success earns several more tries. Without any, one wait in a few still spins, in case
 * things have changed. */
#ifndef PRECEDO_BASE_SPIN_HABIT_H
#define PRECEDO_BASE_SPIN_HABIT_H

#include "os/spin.h"

/* One thread's own. */
struct spin_habit {
    unsigned credit;
    unsigned waits;
};

enum {
    SPIN_PROBE_EVERY = 8,
    SPIN_REWARD = 4,
    SPIN_MAX_CREDIT = 32
};

static inline bool spin_is_worth_trying(struct spin_habit *habit) {
    return habit->credit > 0 || habit->waits++ % SPIN_PROBE_EVERY == 0;
}

/* About ten microseconds where a pause takes 27 ns, as on AMD's Zen. */
static inline struct spin spin_before_sleep(void) {
    return (struct spin){.pauses_left = 384, .step = 1, .max_step = 8};
}

static inline void spin_learn(struct spin_habit *habit, bool paid) {
    if (paid && habit->credit < SPIN_MAX_CREDIT) habit->credit += SPIN_REWARD;
    if (!paid && habit->credit > 0) habit->credit--;
}

#endif
