/* Groups: one for the whole round, and others that come and go. All are the first site's. */
#include "acts.h"
#include "shelf.h"

static precedo_group *shared;
static tally joined;
static tally added; /* Of these, a job that was a member already is not counted again. */

static size_t members_of(precedo_group_counts counts) {
    return counts.waiting + counts.running;
}

static size_t ended_in(precedo_group_counts counts) {
    return counts.succeeded + counts.failed + counts.cancelled + counts.expired + counts.overran +
           counts.evicted;
}

static int act_wait_for_group(struct task *task) {
    (void)task;
    wait_was_possible(precedo_group_wait(shared, PRECEDO_FOREVER));
    return 0;
}

/* Members end by themselves, so that anybody may wait for a group. */
static bool submit_member(precedo_group *group, struct random *dice) {
    struct task *const task = task_new(sites, dice);
    if (!task) return false;
    precedo_job job = task_describe(task);
    if (task->endless) return false;
    job.group = group;
    if (random_one_in(dice, 16)) task->act = act_wait_for_group;
    if (!task_submit(task, &job)) return false;
    shelf_put(task, dice);
    return true;
}

static void submit_to_shared(struct random *dice) {
    tally_add(&joined, submit_member(shared, dice));
}

static void add_to_shared(struct random *dice) {
    const struct task *const task = shelf_borrow(dice);
    if (!task) return;
    if (task->site == sites && !task->endless) {
        REQUIRE_OK(precedo_group_add(shared, task->future));
        tally_add(&added, 1);
    }
    precedo_future_release(task->future);
}

static void steer(precedo_group *group, struct random *dice) {
    size_t count = 0;
    const uint32_t way = random_below(dice, 4);
    if (way == 0) {
        REQUIRE_OK(precedo_group_cancel(group, random_one_in(dice, 2), &count));
        note_race(RACE_GROUP_CANCELLED, count > 0);
    } else if (way == 1) {
        const precedo_status status = precedo_group_wait(group, any_short_time(dice));
        REQUIRE(status == PRECEDO_OK || status == PRECEDO_TIMEOUT);
    } else {
        REQUIRE_OK(precedo_group_set_priority(group, any_priority(dice), &count));
    }
}

static void steer_shared(struct random *dice) {
    const size_t ended = ended_in(precedo_group_count(shared));
    steer(shared, dice);
    REQUIRE(ended_in(precedo_group_count(shared)) >= ended);
}

static void use_a_private_group(struct random *dice) {
    precedo_group *group;
    REQUIRE_OK(precedo_group_create(sites->executor, &group));
    size_t submitted = 0;
    for (int i = 0; i < 3; i++) submitted += submit_member(group, dice);
    steer(group, dice);
    const bool waits = random_one_in(dice, 2);
    if (waits) REQUIRE_OK(precedo_group_wait(group, PRECEDO_FOREVER));
    const precedo_group_counts counts = precedo_group_count(group);
    REQUIRE(members_of(counts) + ended_in(counts) == submitted && !(waits && members_of(counts)));
    note_race(RACE_GROUP_RELEASED_EARLY, members_of(counts) > 0);
    precedo_group_release(group);
}

static void open_shared(struct random *dice) {
    (void)dice;
    joined = 0;
    added = 0;
    REQUIRE_OK(precedo_group_create(sites->executor, &shared));
}

static void close_shared(void) {
    const precedo_group_counts counts = precedo_group_count(shared);
    REQUIRE(members_of(counts) == 0 && ended_in(counts) >= tally_read(&joined));
    REQUIRE(ended_in(counts) <= tally_read(&joined) + tally_read(&added));
    precedo_group_release(shared);
}

static const struct operation operations[] = {
    {submit_to_shared, 8, true},
    {add_to_shared, 2, false},
    {steer_shared, 3, false},
    {use_a_private_group, 2, true},
    {0},
};

const struct feature group_feature = {operations, .open = open_shared, .close = close_shared};
