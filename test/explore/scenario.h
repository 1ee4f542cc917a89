/* What a scenario is written with. Its own variables are plain, since threads take turns only inside calls,
 * and reading them orders nothing. So a check can see what no real thread could, without hiding a race. */
#ifndef PRECEDO_TEST_SCENARIO_H
#define PRECEDO_TEST_SCENARIO_H

#include <precedo/precedo.h>

#include "machine.h"

/* Time passes only when a sleeper times out, which may be at any step, but never as far as the horizon. So a
 * wait that would be left to run for TOO_LONG shows as a lost wake-up. */
#define TICK PRECEDO_MS(1)
#define HORIZON PRECEDO_SECONDS(60)
#define TOO_LONG (60 * HORIZON)

enum scenario_size {
    SMALL, /* Searched to two preemptions. */
    LARGE, /* To one, which leaves the rest to random schedules. */
    BROKEN /* A planted bug, to test the explorer with. */
};

struct scenario {
    const char *name;
    enum scenario_size size;
    void (*run)(void);
    struct scenario *next;
};

extern struct scenario *scenarios;

void scenario_register(struct scenario *scenario);

#define SCENARIO(group, title, how_large)                                                                    \
    static void group##_##title(void);                                                                       \
    __attribute__((constructor)) static void register_##group##_##title(void) {                              \
        static struct scenario scenario = {#group "/" #title, how_large, group##_##title, NULL};             \
        scenario_register(&scenario);                                                                        \
    }                                                                                                        \
    static void group##_##title(void)

#define CHECK(condition) scenario_check(condition, #condition, __FILE__, __LINE__)
#define CHECK_STATUS(call, expected) scenario_check_status(call, expected, #call, __FILE__, __LINE__)
#define CHECK_OK(call) CHECK_STATUS(call, PRECEDO_OK)

/* The outcome of a race. The scenario fails unless some schedules make it true and some false. */
#define EITHER(condition) scenario_either(condition, #condition)

void scenario_check(bool holds, const char *text, const char *file, int line);
void scenario_check_status(precedo_status actual, precedo_status expected, const char *text, const char *file,
                           int line);
bool scenario_either(bool outcome, const char *text);

/* The text of an EITHER that has gone only one way, or NULL. */
const char *scenario_missed_outcome(void);

#endif
