#include "core/timer_thread.h"

#include "core/ending.h"
#include "core/lane.h"
#include "core/place.h"
#include "core/timers.h"

/* A worker's request that its own timer thread start those of another executor. It is on
 * the worker's stack. */
struct errand {
    struct errand *next; /* Under the lane's lock. */
    precedo_executor *executor;
    shared_u32 done; /* Its RELEASE pairs with the worker's ACQUIRE. */
};

/* So many timers may be due at once that the workers need a turn at the lock. */
enum {
    TIMERS_PER_HOLD = 64
};

/* Where the job is says what its timer was for. */
static void fire(precedo_future *job) {
    switch (job_place(job)) {
    case PLACE_DELAYED:
        job_withdraw(job);
        job_enqueue(job);
        break;
    case PLACE_RUNNING: job_request_stop(job, PRECEDO_OVERRAN); break;
    default: job_end_unrun(job, PRECEDO_EXPIRED);
    }
}

static void run_errands(struct errand *next) {
    while (next) {
        struct errand *const errand = next;
        next = errand->next;
        timer_threads_start(errand->executor);
        u32_store(&errand->done, true, RELEASE);
        futex_wake_one(&errand->done);
    }
}

static void keep_time(struct lane *lane) {
    lane_lock(lane);
    while (!lane->timer_must_stop) {
        const instant now = clock_now();
        for (int fired = 0; fired < TIMERS_PER_HOLD && timers_next_due(lane) <= now; fired++) {
            precedo_future *const job = timers_take_due(lane, now);
            if (job) fire(job);
        }

        struct errand *const errands = lane->errands;
        lane->errands = NULL;
        const uint32_t signal = u32_load(&lane->timer_signal, RELAXED);
        const instant next = lane->timer_wakes_at = timers_next_due(lane);
        lane_unlock(lane);

        chores_run();
        run_errands(errands);
        if (next > now) futex_wait(&lane->timer_signal, signal, next);
        lane_lock(lane);
        lane->timer_wakes_at = 0;
    }
    lane->timer_must_stop = false;
    lane_unlock(lane);
}

static void *timer_main(void *arg) {
    struct lane *const lane = arg;
    thread_set_name(lane->executor->name, "-timer");
    thread_wake_promptly();
    this_thread.timer_of = lane->executor;
    keep_time(lane);
    return NULL;
}

OUT_OF_LINE static void start_from_this_thread(precedo_executor *executor) {
    const unsigned needed = executor->options.urgent_workers ? LANES : 1;
    lock_acquire(&executor->timer_start);
    while (executor->timer_count < needed &&
           thread_start(&executor->timer_threads[executor->timer_count], executor->options.stack_size,
                        timer_main, &executor->lanes[executor->timer_count]))
        executor->timer_count++;
    u32_store(&executor->timers_running, executor->timer_count == needed, RELAXED);
    lock_release(&executor->timer_start);
}

OUT_OF_LINE static void start_from_timer_of(struct lane *lane, precedo_executor *executor) {
    lane_lock(lane);
    struct errand errand = {.next = lane->errands, .executor = executor};
    lane->errands = &errand;
    lane_signal(lane, &lane->timer_signal);
    lane_unlock(lane);
    while (!u32_load(&errand.done, ACQUIRE)) futex_wait(&errand.done, false, NEVER);
}

bool timer_threads_start(precedo_executor *executor) {
    if (u32_load(&executor->timers_running, RELAXED)) return true;
    const struct worker *const worker = this_thread.worker;
    if (worker && workers_are_altered(worker->lane->executor))
        start_from_timer_of(worker->lane, executor);
    else
        start_from_this_thread(executor);
    return u32_load(&executor->timers_running, RELAXED);
}

void timer_threads_stop(precedo_executor *executor) {
    lock_acquire(&executor->timer_start);
    while (executor->timer_count) {
        struct lane *const lane = &executor->lanes[--executor->timer_count];
        lane_lock(lane);
        lane->timer_must_stop = true;
        lane_signal(lane, &lane->timer_signal);
        lane_unlock(lane);
        thread_join(executor->timer_threads[executor->timer_count]);
    }
    u32_store(&executor->timers_running, false, RELAXED);
    lock_release(&executor->timer_start);
}
