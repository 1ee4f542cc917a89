/* Calls on a group against members that join, start and end. */
#include "probe.h"

static precedo_group *make_group(precedo_executor *executor) {
    precedo_group *group = NULL;
    CHECK_OK(precedo_group_create(executor, &group));
    return group;
}

static void end_group(precedo_group *group, precedo_executor *executor) {
    machine_explore(false);
    precedo_group_release(group);
    executor_end(executor);
}

SCENARIO(group, release_against_the_last_member, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe member = {.executor = executor, .detached = true, .job.group = make_group(executor)};
    machine_explore(true);
    probe_submit(&member);
    precedo_group_release(member.job.group);
    executor_end(executor);
}

/* Stopping the first must not let the second start. */
SCENARIO(group, cancel_is_one_step, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    precedo_group *const group = make_group(executor);
    struct probe first = {.executor = executor, .body = body_sleep_until_stopped, .job.group = group};
    struct probe second = {.executor = executor, .owns = true, .job.group = group};
    probe_submit(&first);
    probe_submit(&second);
    machine_explore(true);
    size_t cancelled = 0;
    CHECK_OK(precedo_group_cancel(group, true, &cancelled));
    CHECK_OK(precedo_group_wait(group, TOO_LONG));
    CHECK(cancelled == 2 && !second.runs && precedo_group_count(group).cancelled == 2);
    EITHER(first.runs);
    CHECK_STATUS(probe_finish(&first), PRECEDO_CANCELLED);
    CHECK_STATUS(probe_finish(&second), PRECEDO_CANCELLED);
    end_group(group, executor);
}

SCENARIO(group, add_and_count_against_finish, SMALL) {
    struct probe job = {.executor = EXECUTOR(.workers = 1)};
    precedo_group *const group = make_group(job.executor);
    machine_explore(true);
    probe_submit(&job);
    CHECK_OK(precedo_group_add(group, job.future));
    const bool was_done = precedo_future_is_done(job.future);
    const precedo_group_counts counts = precedo_group_count(group);
    CHECK(counts.waiting + counts.running + counts.succeeded == 1);
    CHECK(EITHER(counts.succeeded) ? precedo_future_is_done(job.future) : !was_done);
    precedo_group_release(group);
    CHECK_OK(probe_finish(&job));
    executor_end(job.executor);
}

SCENARIO(group, promotion_against_starts, LARGE) {
    precedo_executor *const executor = EXECUTOR(.urgent_workers = 1);
    precedo_group *const group = make_group(executor);
    struct probe members[2];
    for (int i = 0; i < 2; i++) {
        members[i] = (struct probe){.executor = executor, .detached = true, .job.group = group};
        probe_submit(&members[i]);
    }
    machine_explore(true);
    size_t moved = 0;
    CHECK_OK(precedo_group_set_priority(group, PRECEDO_INTERACTIVE, &moved));
    EITHER(moved == 1);
    CHECK_OK(precedo_group_wait(group, TOO_LONG));
    CHECK(data_read(&members[0].data) && data_read(&members[1].data));
    CHECK(precedo_group_count(group).succeeded == 2);
    end_group(group, executor);
}

static int body_submit_other(struct probe *self) {
    probe_submit(self->other);
    return 0;
}

SCENARIO(group, wait_includes_a_members_submit, SMALL) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    precedo_group *const group = make_group(executor);
    struct probe child = {.executor = executor, .detached = true, .job.group = group};
    struct probe parent = child;
    parent.body = body_submit_other;
    parent.other = &child;
    probe_submit(&parent);
    machine_explore(true);
    CHECK_OK(precedo_group_wait(group, TOO_LONG));
    CHECK(data_read(&child.data) == 2);
    end_group(group, executor);
}

static int body_wait_for_others_group(struct probe *self) {
    gate_pass(&self->gate);
    return (int)precedo_group_wait(self->other->job.group, PRECEDO_FOREVER);
}

static int body_cancel_other(struct probe *self) {
    CHECK(precedo_future_cancel(self->other->future, false));
    return 0;
}

/* The only worker is in the wait, and only the newcomer can end the member that is there already. */
SCENARIO(group, nested_wait_against_a_join, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    precedo_group *const group = make_group(executor);
    struct probe stuck = {.executor = executor, .job = {.group = group, .delay = TOO_LONG}};
    struct probe newcomer = {.executor = executor,
                             .detached = true,
                             .body = body_cancel_other,
                             .other = &stuck,
                             .job.group = group};
    struct probe waiter = {.executor = executor, .body = body_wait_for_others_group, .other = &stuck};
    probe_submit(&stuck);
    probe_hold_worker(&waiter);
    gate_open(&waiter.gate);
    machine_explore(true);
    probe_submit(&newcomer);
    CHECK_OK(probe_finish(&waiter));
    CHECK_STATUS(probe_finish(&stuck), PRECEDO_CANCELLED);
    end_group(group, executor);
}

/* They share the group's news, which the first to leave takes away. */
SCENARIO(group, two_nested_waits, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 2);
    precedo_group *const group = make_group(executor);
    struct probe member = {.executor = executor, .detached = true, .job.group = group};
    struct probe waiters[2];
    for (int i = 0; i < 2; i++) {
        waiters[i] =
            (struct probe){.executor = executor, .body = body_wait_for_others_group, .other = &member};
        probe_hold_worker(&waiters[i]);
    }
    probe_submit(&member);
    for (int i = 0; i < 2; i++) gate_open(&waiters[i].gate);
    machine_explore(true);
    for (int i = 0; i < 2; i++) CHECK_OK(probe_finish(&waiters[i]));
    CHECK(data_read(&member.data) == 2);
    end_group(group, executor);
}

static void *thread_cancel_and_release(void *group) {
    CHECK_OK(precedo_group_cancel(group, true, NULL));
    precedo_group_release(group);
    return NULL;
}

SCENARIO(group, cancel_against_destroy, LARGE) {
    precedo_executor *const executor = EXECUTOR(.workers = 1);
    struct probe member = {
        .executor = executor, .detached = true, .owns = true, .job.group = make_group(executor)};
    probe_submit(&member);
    machine_explore(true);
    const thread_handle other = spawn(thread_cancel_and_release, member.job.group);
    CHECK_OK(precedo_executor_destroy(executor));
    CHECK(member.arg_drops == 1 && data_read(&member.data));
    EITHER(member.runs);
    thread_join(other);
}
