/* Threads build one graph of jobs and promises over two executors, and steer it while it runs. It has a plain
 * main, so that ThreadSanitizer can watch. Whatever happens, every job must end once and be freed. */
#include <pthread.h>

#include "compose/kit.h"

enum {
    THREADS = 3,
    STEPS = 30000,
    SLOTS = 12,
    MOST_EDGES = 7
};

static precedo_executor *executors[2];
static precedo_group *groups[2];
static struct counter accepted, dropped, called_back, results_made, results_dropped;

static pthread_mutex_t slots_lock = PTHREAD_MUTEX_INITIALIZER;
static precedo_future *slots[SLOTS]; /* The latest futures, for any thread to use. */

static precedo_future *pick(struct random *random) {
    pthread_mutex_lock(&slots_lock);
    precedo_future *const future = slots[random_below(random, SLOTS)];
    precedo_future_retain(future);
    pthread_mutex_unlock(&slots_lock);
    return future;
}

static void put(precedo_future *future, struct random *random) {
    pthread_mutex_lock(&slots_lock);
    precedo_future **const slot = &slots[random_below(random, SLOTS)];
    precedo_future *const replaced = *slot;
    *slot = future;
    pthread_mutex_unlock(&slots_lock);
    precedo_future_release(replaced);
}

static int check_prerequisites(void *arg, void **result) {
    (void)arg;
    for (size_t i = 0; precedo_prerequisite(i); i++) REQUIRE(precedo_future_is_done(precedo_prerequisite(i)));
    counter_add(&results_made);
    *result = &results_dropped;
    return 0;
}

static int some_priority(struct random *random) {
    return (int)random_below(random, 5) - 2;
}

static void submit_one(precedo_completions *queue, struct random *random) {
    precedo_future *after[MOST_EDGES];
    const size_t count = random_below(random, random_one_in(random, 4) ? MOST_EDGES + 1 : 2);
    for (size_t i = 0; i < count; i++) after[i] = pick(random);
    const uint32_t where = random_one_in(random, 4);
    precedo_job job = {
        .run = job_echo,
        .priority = some_priority(random),
        .after = after,
        .after_count = count,
        .after_rule = random_one_in(random, 2) ? PRECEDO_AFTER_SUCCESS : PRECEDO_AFTER_ANY_ENDING,
        .group = groups[where],
        .completions = random_one_in(random, 2) ? queue : NULL,
    };
    if (random_one_in(random, 2)) {
        counter_add(&accepted);
        job.run = check_prerequisites;
        job.arg = &dropped;
        job.drop_arg = job.drop_result = count_call;
        job.on_done = count_done;
        job.context = &called_back;
    }
    put(submit_job(executors[where], &job), random);
    release_each(after, count);
}

static void steer_one(precedo_completions *queue, struct random *random) {
    precedo_future *const future = pick(random);
    if (random_one_in(random, 4))
        precedo_future_cancel(future, true);
    else if (random_one_in(random, 4))
        REQUIRE_OK(precedo_completions_add(queue, future, NULL));
    else
        precedo_future_set_priority(future, some_priority(random));
    precedo_future_release(future);
}

static void renew_promise(precedo_promise **promise, struct random *random) {
    if (!random_one_in(random, 8)) precedo_promise_resolve(*promise, NULL);
    precedo_promise_release(*promise);
    const struct pledge pledge = PLEDGE(0);
    *promise = pledge.promise;
    put(pledge.future, random);
}

static void consume_or_renew(precedo_completions **queue, struct random *random) {
    precedo_completion taken[8];
    const size_t count = precedo_completions_take(*queue, taken, COUNT_OF(taken));
    for (size_t i = 0; i < count; i++) {
        REQUIRE(precedo_future_is_done(taken[i].future));
        precedo_future_release(taken[i].future);
    }
    if (!random_one_in(random, 10)) return;
    precedo_completions_destroy(*queue);
    *queue = completions_make();
}

static precedo_status churn(void *seed) {
    struct random random = {(uintptr_t)seed};
    precedo_completions *queue = completions_make();
    precedo_promise *promise = NULL;
    for (int step = 0; step < STEPS; step++) {
        const uint32_t choice = random_below(&random, 100);
        if (choice < 55)
            submit_one(queue, &random);
        else if (choice < 80)
            steer_one(queue, &random);
        else if (choice < 88)
            renew_promise(&promise, &random);
        else if (choice < 98)
            consume_or_renew(&queue, &random);
        else if (random_one_in(&random, 8))
            REQUIRE_OK(precedo_group_cancel(groups[choice % 2], true, NULL));
        else
            REQUIRE_OK(precedo_group_set_priority(groups[choice % 2], some_priority(&random), NULL));
    }
    precedo_promise_release(promise);
    precedo_completions_destroy(queue);
    return PRECEDO_OK;
}

static int wait_for_group(void *group, void **result) {
    (void)result;
    return (int)precedo_group_wait(group, PRECEDO_FOREVER);
}

int main(void) {
    for (int i = 0; i < 2; i++) {
        executors[i] = EXECUTOR(.workers = 2, .urgent_workers = i ? 0 : 1);
        groups[i] = group_make(executors[i]);
    }
    for (int i = 0; i < SLOTS; i++) slots[i] = submit(executors[0], 0, job_echo, NULL);

    struct caller threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++) caller_start(&threads[i], churn, (void *)i);
    while (!atomic_load(&threads[0].returned))
        REQUIRE_OK(finish(submit(executors[0], 0, wait_for_group, groups[0])));
    for (int i = 0; i < THREADS; i++) REQUIRE_OK(caller_join(&threads[i]));

    for (int i = 0; i < 2; i++) REQUIRE_OK(precedo_group_wait(groups[i], PATIENCE));
    for (int i = 0; i < 2; i++) {
        const precedo_group_counts counts = precedo_group_count(groups[i]);
        REQUIRE(counts.succeeded && counts.cancelled && !counts.waiting && !counts.running);
        precedo_group_release(groups[i]);
        end_executor(executors[i]);
    }
    release_each(slots, SLOTS);
    REQUIRE(counter_read(&dropped) == counter_read(&accepted));
    REQUIRE(counter_read(&called_back) == counter_read(&accepted));
    REQUIRE(counter_read(&results_dropped) == counter_read(&results_made));
    return 0;
}
