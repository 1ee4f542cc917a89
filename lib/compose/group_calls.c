/* The calls that act on all of a group's members. */
#include <precedo/future.h>
#include <precedo/group.h>
#include <stdlib.h>

#include "compose/group.h"
#include "compose/priority.h"
#include "core/ending.h"
#include "core/lane.h"
#include "core/wait.h"
#include "core/waiter.h"

/* Going through the members, with both locks */

/* It passes over those that join or change lanes meanwhile, and the member in hand may leave. */
struct walk {
    struct link *next[LANES];
    size_t left[LANES];
};

static struct walk walk_begin(const precedo_group *group) {
    struct walk walk;
    for (int lane = 0; lane < LANES; lane++) {
        walk.next[lane] = group->rolls[lane].members;
        walk.left[lane] = group->rolls[lane].count;
    }
    return walk;
}

static precedo_future *walk_next(struct walk *walk) {
    const int lane = walk->left[LANE_URGENT] ? LANE_URGENT : LANE_ORDINARY;
    if (!walk->left[lane]) return NULL;
    struct link *const link = walk->next[lane];
    walk->next[lane] = link->next;
    walk->left[lane]--;
    return CONTAINER_OF(link, struct member, link)->job;
}

/* References to some of the members, for use once the locks are released. */
struct picks {
    precedo_future **jobs;
    size_t count;
};

static void picks_add(struct picks *picks, precedo_future *job) {
    job_retain(job);
    picks->jobs[picks->count++] = job;
}

static void picks_release(const struct picks *picks) {
    for (size_t i = 0; i < picks->count; i++) job_release(picks->jobs[i]);
    free(picks->jobs);
}

static bool picks_reserve(struct picks *picks, size_t room) {
    *picks = (struct picks){.jobs = room ? calloc(room, sizeof(precedo_future *)) : NULL};
    return picks->jobs || !room;
}

static size_t count_members(const precedo_group *group) {
    return group->rolls[LANE_ORDINARY].count + group->rolls[LANE_URGENT].count;
}

/* Steering */

/* Such a member is steered by its own methods, which need the locks released. */
static bool has_owner(const precedo_future *job) {
    return job_methods(job)->cancel || job_methods(job)->set_priority;
}

static bool pick_those_with_owners(const precedo_group *group, struct picks *picks) {
    size_t count = 0;
    struct walk walk = walk_begin(group);
    for (const precedo_future *job = NULL; (job = walk_next(&walk));) count += has_owner(job);
    if (!picks_reserve(picks, count)) return false;
    walk = walk_begin(group);
    for (precedo_future *job = NULL; picks->count < count && (job = walk_next(&walk));)
        if (has_owner(job)) picks_add(picks, job);
    return true;
}

/* After PRECEDO_OK, both lanes are locked. */
static precedo_status begin_steering(precedo_group *group, struct picks *owned, size_t *tally) {
    if (tally) *tally = 0;
    const precedo_status status = group_check(group);
    if (status != PRECEDO_OK) return status;
    executor_lock(group->executor);
    if (pick_those_with_owners(group, owned)) return PRECEDO_OK;
    executor_unlock(group->executor);
    return PRECEDO_NO_RESOURCES;
}

precedo_status precedo_group_cancel(precedo_group *group, bool interrupt, size_t *cancelled) {
    struct picks owned;
    const precedo_status status = begin_steering(group, &owned, cancelled);
    if (status != PRECEDO_OK) return status;
    precedo_executor *const executor = group->executor;
    size_t count = 0;
    struct walk walk = walk_begin(group);
    for (precedo_future *job = NULL; (job = walk_next(&walk));)
        count += !has_owner(job) && job_cancel_locked(job, interrupt);
    executor_unlock(executor);

    for (size_t i = 0; i < owned.count; i++) count += precedo_future_cancel(owned.jobs[i], interrupt);
    chores_run();
    picks_release(&owned);
    if (cancelled) *cancelled = count;
    return PRECEDO_OK;
}

precedo_status precedo_group_set_priority(precedo_group *group, int priority, size_t *moved) {
    struct picks owned;
    const precedo_status status = begin_steering(group, &owned, moved);
    if (status != PRECEDO_OK) return status;
    struct visits visits = {0};
    size_t count = 0;
    struct walk walk = walk_begin(group);
    for (precedo_future *job = NULL; (job = walk_next(&walk));)
        count += !has_owner(job) && set_priority_locked(job, priority, &visits);
    executor_unlock(group->executor);

    for (size_t i = 0; i < owned.count; i++)
        count += precedo_future_set_priority(owned.jobs[i], priority) == PRECEDO_OK;
    picks_release(&owned);
    visits_make(&visits);
    if (moved) *moved = count;
    return PRECEDO_OK;
}

/* Counting */

static size_t count_ended(const precedo_group *group, precedo_status status) {
    return group->rolls[LANE_ORDINARY].ended[status] + group->rolls[LANE_URGENT].ended[status];
}

/* One that is on its way to being final counts as what it last was. */
static bool is_running(const precedo_future *job) {
    return job_place(job) == PLACE_RUNNING || (!job_is_waiting(job) && job_has(job, JOB_STARTED));
}

precedo_group_counts precedo_group_count(precedo_group *group) {
    if (group_check(group) != PRECEDO_OK) return (precedo_group_counts){0};
    executor_lock(group->executor);
    size_t running = 0;
    struct walk walk = walk_begin(group);
    for (const precedo_future *job = NULL; (job = walk_next(&walk));) running += is_running(job);
    const precedo_group_counts counts = {
        .waiting = count_members(group) - running,
        .running = running,
        .succeeded = count_ended(group, PRECEDO_OK),
        .failed = count_ended(group, PRECEDO_FAILED),
        .cancelled = count_ended(group, PRECEDO_CANCELLED),
        .expired = count_ended(group, PRECEDO_EXPIRED),
        .overran = count_ended(group, PRECEDO_OVERRAN),
        .evicted = count_ended(group, PRECEDO_FULL),
    };
    executor_unlock(group->executor);
    return counts;
}

/* Waiting */

/* A reference to the member that is likely to end last, or NULL if there is none. */
static precedo_future *last_member(const precedo_group *group) {
    executor_lock(group->executor);
    const struct link *const members =
        group->rolls[group->rolls[LANE_ORDINARY].count ? LANE_ORDINARY : LANE_URGENT].members;
    precedo_future *const job = members ? CONTAINER_OF(members->prev, struct member, link)->job : NULL;
    if (job) job_retain(job);
    executor_unlock(group->executor);
    return job;
}

static precedo_status wait_for_each(const precedo_group *group, instant deadline) {
    precedo_status status = PRECEDO_OK;
    for (precedo_future *job = NULL; status == PRECEDO_OK && (job = last_member(group)); job_release(job))
        status = job_wait(job, deadline == NEVER ? PRECEDO_FOREVER : deadline - clock_now());
    return status;
}

/* Picks the group's news and then every member, or nothing if there is no member. */
static precedo_status pick_news_and_members(precedo_group *group, struct picks *picks) {
    precedo_promise *news = NULL;
    precedo_future *unused = NULL;
    const precedo_status status = precedo_promise_create(NULL, &news, &unused);
    if (status != PRECEDO_OK) return status;
    job_release(unused);

    executor_lock(group->executor);
    if (!group->news) {
        group->news = news;
        news = NULL;
        u64_add(&group->state, WANTS_NEWS, ACQ_REL);
        lane_collect(&group->executor->lanes[LANE_ORDINARY]); /* Submits that were too early to see that. */
    }
    const size_t count = count_members(group);
    const bool reserved = picks_reserve(picks, count ? count + 1 : 0);
    if (picks->jobs) picks_add(picks, precedo_promise_future(group->news));
    struct walk walk = walk_begin(group);
    for (precedo_future *job = NULL; picks->jobs && (job = walk_next(&walk));) picks_add(picks, job);
    executor_unlock(group->executor);

    precedo_promise_release(news);
    return reserved ? PRECEDO_OK : PRECEDO_NO_RESOURCES;
}

/* In rounds, each over the members of the moment. One that joins may be what the others need, so a round that
 * has nothing to run ends early on that news. */
static precedo_status wait_deeply(precedo_group *group) {
    precedo_status status = PRECEDO_OK;
    for (bool has_members = true; status == PRECEDO_OK && has_members;) {
        struct picks picks = {0};
        status = pick_news_and_members(group, &picks);
        has_members = picks.count > 0;
        size_t winner = NO_WINNER;
        if (has_members)
            status = waiter_wait(picks.jobs, picks.count, WAIT_FOR_ALL_OR_NEWS, PRECEDO_FOREVER, &winner);
        picks_release(&picks);
    }
    group_tell_news(group);
    return status;
}

static bool is_called_for_member(const precedo_group *group) {
    bool found = false;
    executor_lock(group->executor);
    struct walk walk = walk_begin(group);
    for (const precedo_future *job = NULL; !found && (job = walk_next(&walk));) found = called_for(job);
    executor_unlock(group->executor);
    return found;
}

precedo_status precedo_group_wait(precedo_group *group, precedo_duration timeout) {
    const precedo_status status = group_check(group);
    if (status != PRECEDO_OK) return status;
    if (timeout <= 0 || !this_thread.frame) return wait_for_each(group, deadline_after(timeout));
    if (!chores_run_those_behind()) return wait_for_each(group, deadline_after(timeout));
    if (is_called_for_member(group)) return PRECEDO_DEADLOCK;
    return timeout == PRECEDO_FOREVER ? wait_deeply(group) : wait_for_each(group, deadline_after(timeout));
}
