#include "map/runner.h"

#include <precedo/current.h>
#include <stdlib.h>

#include "core/ending.h"
#include "core/place.h"
#include "core/submit.h"

static precedo_future *job_of(const struct runner *runner) {
    return runner->loop->jobs[runner->index];
}

static enum need need_of(const struct runner *runner) {
    struct loop *const loop = runner->loop;
    lock_acquire(&loop->lock);
    const enum need need = loop->methods->need(runner);
    lock_release(&loop->lock);
    return need;
}

/* Running */

struct item_end runner_end_item(struct attempt *attempt, int code) {
    if (attempt->used_on_stop) attempt_set_on_stop(attempt, NULL, NULL);
    struct item_end end = {.outcome.status = (precedo_status)u32_load(&attempt->stop, RELAXED)};
    if (end.outcome.status == PRECEDO_OK) {
        end.yielded = attempt->yielding && code == YIELD_CODE;
        if (code && !end.yielded) end.outcome = (struct outcome){PRECEDO_FAILED, code};
    }
    if (end.outcome.status == PRECEDO_FAILED)
        end.message = attempt->message;
    else
        free(attempt->message);
    attempt->message = NULL;
    attempt->yielding = attempt->used_on_stop = false;
    return end;
}

/* As happens when a loop's priority is lowered. A nested runner has the greatest urgency, and stays. */
static bool is_misplaced(const struct attempt *attempt) {
    const struct lane *const lane = attempt->worker->lane;
    return lane_is_urgent(lane) &&
           u64_load(&attempt->yields_above, RELAXED) <= urgency_of(lane->executor->options.urgent_below);
}

bool runner_must_leave(struct attempt *attempt) {
    return u32_load(&attempt->stop, RELAXED) || is_misplaced(attempt) ||
           (attempt_may_have_to_yield(attempt) && attempt_must_yield(attempt));
}

bool runner_has_one_turn(const struct attempt *attempt) {
    return attempt->worker->lane->executor->options.oldest_every && !attempt->outer &&
           u64_load(&attempt->yields_above, RELAXED) == UINT64_MAX;
}

bool runner_claim(struct runner *runner, size_t *index) {
    struct loop *const loop = runner->loop;
    lock_acquire(&loop->lock);
    const bool claimed = loop_phase(loop) == LOOP_OPEN &&
                         ranges_claim(loop->ranges, loop->runner_count, runner_range(runner), index);
    lock_release(&loop->lock);
    return claimed;
}

int runner_leave(struct runner *runner) {
    return need_of(runner) == NEED_NONE ? 0 : precedo_yield();
}

/* The extra frame tells a wait from an item that the loop cannot end first. */
static int run(void *arg, void **result) {
    (void)result;
    struct runner *const runner = arg;
    struct loop *const loop = runner->loop;
    struct attempt *const attempt = this_thread.attempt;
    job_set_flag(loop->future, JOB_STARTED, true);
    struct frame frame;
    frame_enter(&frame, loop->executor, loop->future);
    this_thread.attempt = attempt;
    const int code = loop->methods->work(runner, attempt);
    frame_leave(&frame);
    return code;
}

/* Waiting */

static void dismiss(struct runner *runner) {
    runner->dismissed = true;
    job_end_unrun(job_of(runner), PRECEDO_OK);
}

/* The lane stays locked from the look at the loop until the job is in place, so whoever changes the loop's
 * needs afterwards finds it there. */
static void put_back(precedo_future *job) {
    struct runner *const runner = job->arg;
    struct loop *const loop = runner->loop;
    lock_acquire(&loop->lock);
    const enum need need = loop->methods->need(runner);
    if (need == NEED_LATER) ring_append(&loop->parked, &runner->parked);
    lock_release(&loop->lock);

    if (need == NEED_NONE) {
        job_end_unrun(job, PRECEDO_OK);
    } else if (need != NEED_NOW) {
        job_withdraw(job);
        if (job_schedule(job)) job_schedule(job)->due = 0; /* Or the last run limit would pass for a delay. */
        (need == NEED_LATER ? job_block : job_enqueue)(job);
    }
}

struct runner *runner_take_parked(struct loop *loop) {
    if (!loop->parked) return NULL;
    struct runner *const runner = CONTAINER_OF(loop->parked, struct runner, parked);
    ring_remove(&loop->parked, &runner->parked);
    return runner;
}

void runner_wake(struct runner *runner) {
    if (!runner) return;
    struct lane *const lane = job_lock(job_of(runner));
    if (job_place(job_of(runner)) == PLACE_BLOCKED) job_unblock(job_of(runner));
    lane_unlock(lane);
}

void runners_dismiss_needless(struct loop *loop) {
    for (struct runner *runner = loop->runners; runner < loop->runners + loop->runner_count; runner++) {
        if (job_is_final(job_of(runner))) continue;
        struct lane *const lane = job_lock(job_of(runner));
        if (job_is_waiting(job_of(runner)) && need_of(runner) == NEED_NONE) dismiss(runner);
        lane_unlock(lane);
    }
}

/* Ending */

/* An abort or an eviction reaches the loop here. An eviction holds both lanes' locks, and has to make the
 * loop final before another of its runners can start. */
static void note_ending(struct runner *runner, precedo_status status) {
    struct loop *const loop = runner->loop;
    if (status == PRECEDO_OK) return;
    loop_fail(loop, 0, (struct outcome){.status = status}, NULL, LOOP_ABANDONED);
    for (unsigned i = 0; status == PRECEDO_FULL && i < loop->runner_count; i++)
        if (job_is_waiting(loop->jobs[i])) dismiss(&loop->runners[i]);
}

static void settle(struct runner *runner) {
    struct loop *const loop = runner->loop;
    if (!runner->dismissed) runners_dismiss_needless(loop);
    loop_note_runner_ended(loop);
}

static void hear(struct listener *listener, precedo_future *job, enum job_event event) {
    struct runner *const runner = CONTAINER_OF(listener, struct runner, listener);
    if (event == JOB_ENDING)
        note_ending(runner, job->outcome.status);
    else
        settle(runner);
}

/* Making */

precedo_status runner_create(struct loop *loop, unsigned index, const precedo_job *description) {
    static const struct job_methods methods = {.put_back = put_back};
    static struct job_kind kind = {&methods}; /* Not in the loop, which the job may outlive. */
    struct runner *const runner = &loop->runners[index];
    *runner = (struct runner){
        .listener = {.notify = hear, .events = JOB_ENDING | JOB_SETTLED}, .loop = loop, .index = index};

    precedo_job own = *description;
    own.run = run;
    own.arg = runner;
    own.drop_result = NULL;
    precedo_future *job = NULL;
    const bool takes_room = index == 0 && loop_phase(loop) == LOOP_OPEN; /* In a bounded queue. */
    const struct job_role role = {.kind = &kind, .place = PLACE_BLOCKED, .internal = !takes_room};
    const precedo_status status = job_create(loop->executor, &own, role, &job);
    if (status != PRECEDO_OK) return status;
    if (job_schedule(job)) job_schedule(job)->run_limit = 0; /* It is set anew for each item. */
    job_add_listener(job, &runner->listener);
    job_retain(job);
    loop->jobs[index] = job;
    return PRECEDO_OK;
}
