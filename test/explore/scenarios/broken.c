/* Planted bugs, one of each kind that the explorer reports. self_test.sh checks that it does. */
#include "os/futex.h"
#include "probe.h"

struct flag {
    shared_u32 word;
    int data;
};

static void *thread_raise(void *arg) {
    struct flag *const flag = arg;
    data_write(&flag->data, 1);
    u32_store(&flag->word, 1, RELAXED);
    futex_wake_all(&flag->word);
    return NULL;
}

static void against_raise(void (*misuse)(struct flag *flag)) {
    struct flag flag = {0};
    machine_explore(true);
    const thread_handle other = spawn(thread_raise, &flag);
    misuse(&flag);
    thread_join(other);
}

static void wait_on_a_second_look(struct flag *flag) {
    while (!u32_load(&flag->word, RELAXED)) futex_wait(&flag->word, u32_load(&flag->word, RELAXED), NEVER);
}

SCENARIO(broken, lost_wake_up, BROKEN) {
    against_raise(wait_on_a_second_look);
}

static void trust_a_wake_up(struct flag *flag) {
    futex_wait(&flag->word, 0, NEVER);
    CHECK(u32_load(&flag->word, RELAXED));
}

SCENARIO(broken, spurious_wake_up, BROKEN) {
    against_raise(trust_a_wake_up);
}

static void trust_a_timeout(struct flag *flag) {
    CHECK(futex_wait(&flag->word, 0, TICK));
}

SCENARIO(broken, timeout, BROKEN) {
    against_raise(trust_a_timeout);
}

static void read_without_ordering(struct flag *flag) {
    if (u32_load(&flag->word, RELAXED)) data_read(&flag->data);
}

SCENARIO(broken, data_race, BROKEN) {
    against_raise(read_without_ordering);
}

static void spin_without_end(struct flag *flag) {
    while (u32_load(&flag->word, RELAXED) != 2) {
    }
}

SCENARIO(broken, livelock, BROKEN) {
    against_raise(spin_without_end);
}

static void expect_the_impossible(struct flag *flag) {
    EITHER(u32_load(&flag->word, RELAXED) == 2);
}

SCENARIO(broken, missed_race, BROKEN) {
    against_raise(expect_the_impossible);
}

/* Only if the other thread runs between the two looks, and is itself stopped between its store and its add.
 */
static void *thread_raise_briefly(void *arg) {
    struct flag *const flag = arg;
    u32_store(&flag->word, 1, RELAXED);
    u32_add(&flag->word, 1, RELAXED);
    return NULL;
}

SCENARIO(broken, two_preemptions, BROKEN) {
    struct flag flag = {0};
    machine_explore(true);
    const thread_handle other = spawn(thread_raise_briefly, &flag);
    const uint32_t before = u32_load(&flag.word, RELAXED);
    CHECK(before != 0 || u32_load(&flag.word, RELAXED) != 1);
    thread_join(other);
}

SCENARIO(broken, use_after_free, BROKEN) {
    struct probe job = {.executor = EXECUTOR(.workers = 1)};
    machine_explore(true);
    probe_submit(&job);
    precedo_future_release(job.future);
    precedo_future_is_done(job.future);
    executor_end(job.executor);
}

SCENARIO(broken, leak, BROKEN) {
    struct probe job = {.executor = EXECUTOR(.workers = 1)};
    machine_explore(true);
    probe_submit(&job);
    if (!precedo_future_is_done(job.future)) precedo_future_release(job.future);
    executor_end(job.executor);
}
