/* What the tests of composition share. Each helper aborts if the library refuses it. */
#ifndef PRECEDO_TEST_COMPOSE_KIT_H
#define PRECEDO_TEST_COMPOSE_KIT_H

#include "support/support.h"

struct pledge {
    precedo_promise *promise;
    precedo_future *future;
};

#define PLEDGE(...) pledge_make(&(precedo_promise_options){__VA_ARGS__})

static inline struct pledge pledge_make(const precedo_promise_options *options) {
    struct pledge pledge;
    REQUIRE_OK(precedo_promise_create(options, &pledge.promise, &pledge.future));
    return pledge;
}

static inline void pledge_release(struct pledge pledge) {
    precedo_promise_release(pledge.promise);
    precedo_future_release(pledge.future);
}

/* A future whose result is `drops`, which counts when the future is freed. */
static inline precedo_future *submit_tracked(precedo_executor *executor, struct counter *drops) {
    return SUBMIT(executor, .run = job_echo, .arg = drops, .drop_result = count_call);
}

/* Among a job's fields. */
#define AFTER(...)                                                                                           \
    .after = (precedo_future *[]){__VA_ARGS__},                                                              \
    .after_count = sizeof((void *[]){__VA_ARGS__}) / sizeof(void *)

/* Submits without a future. */
#define POST(executor, ...) REQUIRE_OK(precedo_submit_job(executor, &(precedo_job){__VA_ARGS__}, NULL))

/* Puts `links` copies of `link` behind `head`, each after the one before, and returns the last. */
static inline precedo_future *chain(precedo_executor *executor, precedo_future *head, size_t links,
                                    precedo_job link) {
    precedo_future *tail = head;
    precedo_future_retain(tail);
    for (size_t i = 0; i < links; i++) {
        precedo_future *const before = tail;
        link.after = &before;
        link.after_count = 1;
        tail = submit_job(executor, &link);
        precedo_future_release(before);
    }
    return tail;
}

static inline precedo_executor *paused_executor(unsigned workers, unsigned urgent_workers) {
    precedo_executor *const executor = EXECUTOR(.workers = workers, .urgent_workers = urgent_workers);
    precedo_executor_pause(executor);
    return executor;
}

static inline precedo_group *group_make(precedo_executor *executor) {
    precedo_group *group = NULL;
    REQUIRE_OK(precedo_group_create(executor, &group));
    return group;
}

static inline precedo_completions *completions_make(void) {
    precedo_completions *queue = NULL;
    REQUIRE_OK(precedo_completions_create(&queue));
    return queue;
}

static inline void count_done(void *counter, precedo_future *future) {
    REQUIRE(precedo_future_is_done(future));
    counter_add(counter);
}

static inline void mark_done(void *text, precedo_future *future) {
    (void)future;
    trail_add(text);
}

/* The status of a future that must be final already. */
static inline precedo_status status_now(precedo_future *future) {
    return precedo_future_get_for(future, 0, NULL);
}

static inline void release_each(precedo_future *const *futures, size_t count) {
    for (size_t i = 0; i < count; i++) precedo_future_release(futures[i]);
}

/* Whether a second helping of `work` leaves the process about as large as the first did. */
static inline bool stays_flat(void (*work)(void *context, size_t times), void *context, size_t times) {
    work(context, times / 10);
    const size_t before = resident_bytes();
    work(context, times);
    return resident_bytes() < before + 8 * MIB;
}

#endif
