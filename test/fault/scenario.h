/* A scenario is an ordinary test, run once for each request in it that can fail. */
#ifndef PRECEDO_FAULT_SCENARIO_H
#define PRECEDO_FAULT_SCENARIO_H

#include "faults.h"
#include "support/support.h"

struct scenario {
    const char *name;
    void (*play)(void);
    unsigned resources;
};

/* Each ends with a zeroed entry. To add a list, name it in lists.c too. */
extern const struct scenario core_scenarios[], compose_scenarios[], loop_scenarios[], observe_scenarios[],
    process_scenarios[];
extern const struct scenario *const scenario_lists[]; /* Ends with NULL. */

/* "echo" gives its input back, and "leave" ends its process. */
extern const precedo_handler fault_handlers[];

/* The call must give PRECEDO_OK; or, after a fault, PRECEDO_NO_RESOURCES, and then work when it is
 * repeated. */
#define PERSIST(call)                                                                                        \
    for (bool again_ = false; must_repeat(__FILE__, __LINE__, call, again_);) again_ = true
bool must_repeat(const char *file, int line, precedo_status status, bool is_repeat);

/* These persist, and check that a refusal leaves NULL behind. */
#define CREATE(...) create_persistently(&(precedo_executor_options){__VA_ARGS__})
#define ACCEPTED(executor, ...) submit_persistently(executor, &(precedo_job){__VA_ARGS__})
precedo_executor *create_persistently(const precedo_executor_options *options);
precedo_future *submit_persistently(precedo_executor *executor, const precedo_job *job);

/* Gets and releases a future that must end with this status. */
void expect(precedo_future *future, precedo_status status);

/* The same for a call of "echo", which only a fault may keep from giving `text`. */
void expect_echo(precedo_future *future, const char *text);

/* Checks that the executor still runs a job, and destroys it. */
void retire(precedo_executor *executor);

/* Whether `actual` is `text`, or is empty and there was a fault to explain that. */
bool says_or_lost(const char *actual, const char *text);

#endif
