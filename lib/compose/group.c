#include "compose/group.h"

#include <precedo/group.h>

#include "base/inlining.h"
#include "compose/listen.h"
#include "core/registry.h"

precedo_status group_check(const precedo_group *group) {
    if (!group) return PRECEDO_INVALID;
    return pool_is_inherited(group) ? PRECEDO_FORKED : PRECEDO_OK;
}

precedo_status group_check_for(const precedo_group *group, const precedo_executor *executor) {
    const precedo_status status = group_check(group);
    return status == PRECEDO_OK && group->executor != executor ? PRECEDO_INVALID : status;
}

static void group_release(precedo_group *group, uint64_t references) {
    if (u64_add(&group->state, -references, ACQ_REL) == references) pool_free(group);
}

precedo_status precedo_group_create(precedo_executor *executor, precedo_group **out) {
    if (!out) return PRECEDO_INVALID;
    *out = NULL;
    const precedo_status status = executor_check(executor);
    if (status != PRECEDO_OK) return status;
    *out = pool_alloc(POOL_ORDINARY, sizeof **out);
    if (!*out) return PRECEDO_NO_RESOURCES;
    **out = (precedo_group){.executor = executor, .state = {1}};
    return PRECEDO_OK;
}

void precedo_group_release(precedo_group *group) {
    if (group_check(group) == PRECEDO_OK) group_release(group, 1);
}

/* Joining and leaving */

static void enrol(struct member *member) {
    const uint32_t lane = lane_is_urgent(job_lane(member->job));
    u32_store(&member->listener.spare, lane, RELAXED);
    ring_append(&member->group->rolls[lane].members, &member->link);
    member->group->rolls[lane].count++;
}

static struct roll *strike_off(struct member *member) {
    struct roll *const roll = &member->group->rolls[u32_load(&member->listener.spare, RELAXED)];
    ring_remove(&roll->members, &member->link);
    roll->count--;
    return roll;
}

/* Workers leave the submitters' cache line alone until a roll is empty. This may free the group. */
static void release_departed(precedo_group *group, struct roll *roll) {
    const size_t departed = roll->departed;
    if (roll->count || !departed) return;
    roll->departed = 0;
    group_release(group, departed);
}

static void depart(struct member *member) {
    precedo_group *const group = member->group;
    struct roll *const roll = strike_off(member);
    roll->ended[member->job->outcome.status]++;
    roll->departed++;
    release_departed(group, roll);
}

static void hear(struct listener *listener, precedo_future *job, enum job_event event) {
    (void)job;
    struct member *const member = CONTAINER_OF(listener, struct member, listener);
    if (event == JOB_MOVED) release_departed(member->group, strike_off(member));
    if (event == JOB_ACCEPTED || event == JOB_MOVED) enrol(member);
    if (event == JOB_ENDING) depart(member);
    if (event == JOB_ENDED) pool_free(member);
}

struct listener *member_create(precedo_group *group, precedo_future *job) {
    struct member *const member = alloc_beside(job, sizeof *member);
    if (!member) return NULL;
    *member = (struct member){
        .listener = {.notify = hear, .events = JOB_ACCEPTED | JOB_MOVED | JOB_ENDING | JOB_ENDED},
        .group = group,
        .job = job,
    };
    u64_add(&group->state, 2, ACQ_REL);
    return &member->listener;
}

void member_discard(struct listener *listener) {
    group_release(CONTAINER_OF(listener, struct member, listener)->group, 2);
    pool_free(listener);
}

OUT_OF_LINE void group_tell_news(precedo_group *group) {
    executor_lock(group->executor);
    precedo_promise *const news = group->news;
    group->news = NULL;
    if (news) u64_add(&group->state, -WANTS_NEWS, ACQ_REL);
    executor_unlock(group->executor);
    precedo_promise_release(news);
}

void member_announce(precedo_group *group) {
    uint64_t state = u64_load(&group->state, RELAXED);
    while (!(state & WANTS_NEWS) && !u64_cas(&group->state, &state, state - 1, ACQ_REL)) {
    }
    if (state & WANTS_NEWS) {
        group_tell_news(group);
        group_release(group, 1);
    } else if (state == 1) {
        pool_free(group);
    }
}

/* Locked, for a job that is not final. */
static bool is_member(const precedo_future *job, const precedo_group *group) {
    for (struct link *link = job->listeners; link; link = ring_next(job->listeners, link)) {
        struct listener *const listener = listener_at(link);
        if (listener->notify == hear && CONTAINER_OF(listener, struct member, listener)->group == group)
            return true;
    }
    return false;
}

precedo_status precedo_group_add(precedo_group *group, precedo_future *future) {
    precedo_status status = future_check(future);
    if (status == PRECEDO_OK) status = group_check_for(group, job_executor(future));
    if (status != PRECEDO_OK) return status;
    struct listener *const listener = member_create(group, future);
    if (!listener) return PRECEDO_NO_RESOURCES;

    struct lane *const lane = job_lock(future);
    const bool final = job_is_final(future);
    const bool joins = !final && !is_member(future, group);
    if (final) group->rolls[lane_is_urgent(lane)].ended[future->outcome.status]++;
    if (joins) {
        job_add_listener(future, listener);
        hear(listener, future, JOB_ACCEPTED);
    }
    lane_unlock(lane);
    if (joins)
        member_announce(group);
    else
        member_discard(listener);
    return PRECEDO_OK;
}
