#include "core/lane.h"

#include <assert.h>
#include <string.h>

#include "base/pool.h"

#define INBOX_CLOSED ((void *)1)

enum {
    /* The inbox is collected at least this often, so that the high-water mark misses little. */
    MAX_UNCOLLECTED_STARTS = 64,
    /* A thread that has posted this many jobs sorts them in while they are still in its cache. Otherwise a
     * worker could come back from a long job to an inbox of millions, with an urgent job at the far end. */
    POSTS_BETWEEN_COLLECTIONS = 4096
};

/* The inbox.
 *
 * A submitter pushes, then raises inbox_urgency, then reads needs_waking. A collector clears inbox_urgency
 * and then takes the jobs; a parker sets needs_waking and then reads inbox_urgency. All are SEQ_CST, so in
 * each pair at least one side sees the other: no job is left in the inbox unannounced, or announced to
 * nobody. */

static bool push_unless_closed(struct lane *lane, precedo_future *job) {
    void *newest = ptr_load(&lane->inbox, RELAXED);
    do {
        if (newest == INBOX_CLOSED) return false;
        job->item.link.next = newest;
    } while (!ptr_cas(&lane->inbox, &newest, &job->item.link, SEQ_CST));
    return true;
}

static void raise_inbox_urgency(struct lane *lane, uint64_t urgency) {
    uint64_t announced = u64_load(&lane->inbox_urgency, SEQ_CST);
    while (announced < urgency && !u64_cas(&lane->inbox_urgency, &announced, urgency, SEQ_CST)) {
    }
}

OUT_OF_LINE static void collect_and_unlock(struct lane *lane) {
    lane_collect(lane);
    lane_unlock(lane);
}

OUT_OF_LINE static void apply_wake_rule(struct lane *lane) {
    lane_lock(lane);
    lane_unlock(lane);
}

static void wake_if_needed(struct lane *lane) {
    if (u32_load(&lane->needs_waking, SEQ_CST)) apply_wake_rule(lane);
}

bool lane_post(struct lane *lane, precedo_future *job) {
    static THREAD_LOCAL unsigned posts;
    const uint64_t urgency = urgency_of(job->item.priority); /* Once pushed, the job may be gone. */
    if (!push_unless_closed(lane, job)) return false;
    raise_inbox_urgency(lane, urgency);
    wake_if_needed(lane);

    if (++posts % POSTS_BETWEEN_COLLECTIONS == 0 && lock_try(&lane->lock)) collect_and_unlock(lane);
    return true;
}

static struct link *reverse(struct link *newest) {
    struct link *oldest = NULL;
    while (newest) {
        struct link *const link = newest;
        newest = link->next;
        link->next = oldest;
        oldest = link;
    }
    return oldest;
}

OUT_OF_LINE HOT_PATH static void replace_inbox(struct lane *lane, void *replacement) {
    u64_swap(&lane->inbox_urgency, 0, SEQ_CST);
    lane->uncollected_starts = 0;
    void *const newest = ptr_swap(&lane->inbox, replacement, SEQ_CST);
    struct link *const oldest = newest == INBOX_CLOSED ? NULL : reverse(newest);
    size_t count = 0;
    for (struct link *link = oldest; link; link = link->next, count++) lane_accept(lane, job_at(link));
    queue_push_all(&lane->queue, oldest, count);
    lane_note_queue_length(lane);
}

/* Where a submit might have to be refused, or counted at once, it has to take the lock. */
static void *inbox_when_empty(const struct lane *lane) {
    const precedo_executor *const executor = lane->executor;
    const bool closed =
        executor->phase != PHASE_OPEN || executor->paused || lane_is_urgent(lane) || lane->queue.spilled;
    return closed ? INBOX_CLOSED : NULL;
}

void lane_collect(struct lane *lane) {
    /* RELAXED: a submit that has returned before this point is ordered by whatever told the caller so. */
    if (u64_load(&lane->inbox_urgency, RELAXED)) replace_inbox(lane, inbox_when_empty(lane));
}

/* A job in the inbox is younger than all in the queue, so it matters only if it is strictly more urgent. */
void lane_collect_for_start(struct lane *lane) {
    const uint64_t urgency = u64_load(&lane->inbox_urgency, RELAXED);
    if (!urgency) return;
    if (!lane->queue.count || urgency > urgency_of(queue_front_rank(&lane->queue).priority) ||
        ++lane->uncollected_starts == MAX_UNCOLLECTED_STARTS)
        lane_collect(lane);
}

void lane_review_inbox(struct lane *lane) {
    void *const wanted = inbox_when_empty(lane);
    if ((ptr_load(&lane->inbox, RELAXED) == INBOX_CLOSED) != (wanted == INBOX_CLOSED))
        replace_inbox(lane, wanted);
}

/* Counting */

void lane_accept(struct lane *lane, precedo_future *job) {
    lane->live++;
    lane->totals.accepted++;
    if (job->listeners) job_notify(job, JOB_ACCEPTED);
}

void lane_retire(struct lane *lane) {
    assert(lane->live > 0);
    if (--lane->live == 0 && lane->executor->idle_waiters) lane_signal(lane, &lane->executor->changed);
}

void lane_note_queue_length(struct lane *lane) {
    if (lane->queue.count > lane->totals.most_queued) lane->totals.most_queued = lane->queue.count;
}

unsigned lane_spare_workers(const struct lane *lane) {
    return lane->searching + lane->waking + lane->parked_count + lane->promised;
}

/* Waking */

OUT_OF_LINE static void wake_now(struct wake wake) {
    if (wake.all)
        futex_wake_all(wake.word);
    else
        futex_wake_one(wake.word);
}

void lane_wake_later(struct lane *lane, struct wake wake) {
    if (lane->wake_count < sizeof lane->wakes / sizeof *lane->wakes)
        lane->wakes[lane->wake_count++] = wake;
    else
        wake_now(wake);
}

OUT_OF_LINE void lane_signal(struct lane *lane, shared_u32 *signal) {
    u32_add(signal, 1, RELAXED); /* The sleeper takes the lock before it looks at anything. */
    lane_wake_later(lane, (struct wake){signal, .all = true});
}

bool executor_await_change(precedo_executor *executor, instant deadline) {
    const uint32_t seen = u32_load(&executor->changed, RELAXED);
    executor_unlock(executor);
    const bool in_time = futex_wait(&executor->changed, seen, deadline);
    executor_lock(executor);
    return in_time;
}

static void unpark(struct lane *lane, struct worker *worker) {
    CK_LIST_REMOVE(worker, parked);
    lane->parked_count--;
}

/* The last to park goes first: its cache is the warmest, and the others can stay asleep. */
static void wake_worker(struct lane *lane) {
    struct worker *const worker = CK_LIST_FIRST(&lane->parked);
    unpark(lane, worker);
    lane->waking++;
    u32_store(&worker->woken, true, RELAXED);
    lane_wake_later(lane, (struct wake){&worker->woken, .all = false});
}

void lane_wake_every_worker(struct lane *lane) {
    while (lane->parked_count) wake_worker(lane);
}

static void park(struct lane *lane, struct worker *worker) {
    u32_store(&worker->woken, false, RELAXED);
    CK_LIST_INSERT_HEAD(&lane->parked, worker, parked);
    lane->parked_count++;
    lane_unlock(lane);
}

void lane_park(struct lane *lane, struct worker *worker) {
    park(lane, worker);
    pool_flush();
    while (!u32_load(&worker->woken, RELAXED)) futex_wait(&worker->woken, false, NEVER);
    lane_lock(lane);
    lane->waking--;
}

void lane_stand_by(struct lane *lane, struct worker *worker, precedo_duration nap) {
    lane->has_standby = true;
    park(lane, worker);
    futex_wait_briefly(&worker->woken, false, nap);
    lane_lock(lane);
    lane->has_standby = false;
    if (u32_load(&worker->woken, RELAXED))
        lane->waking--;
    else
        unpark(lane, worker);
}

static void set_needs_waking(struct lane *lane, bool needed) {
    if (u32_load(&lane->needs_waking, RELAXED) != needed) u32_swap(&lane->needs_waking, needed, SEQ_CST);
}

static bool work_has_arrived(const struct lane *lane) {
    return u64_load(&lane->inbox_urgency, SEQ_CST) || u64_load(&lane->overflow_urgency, SEQ_CST);
}

/* A standby counts only beside a worker that is awake: when all are parked, a submit wakes one as ever. */
static bool has_a_worker_looking(const struct lane *lane) {
    return lane->searching || lane->waking ||
           (lane->has_standby && lane->parked_count < lane->executor->options.workers);
}

static void keep_a_worker_looking(struct lane *lane, bool has_queued_work) {
    if (lane->parked_count && !has_a_worker_looking(lane)) {
        if (!has_queued_work) set_needs_waking(lane, true);
        if (!has_queued_work && !work_has_arrived(lane)) return;
        wake_worker(lane);
    }
    set_needs_waking(lane, false);
}

/* Unlocking */

static void publish_hint(shared_u64 *hint, uint64_t value) {
    if (u64_load(hint, RELAXED) != value) u64_store(hint, value, RELAXED);
}

/* The swap takes the part of a submitter's in the protocol above. */
static void publish_overflow(const struct lane *urgent, uint64_t urgency) {
    struct lane *const ordinary = &urgent->executor->lanes[LANE_ORDINARY];
    const size_t spare = lane_spare_workers(urgent);
    const size_t overflow = urgency && urgent->queue.count > spare ? urgent->queue.count - spare : 0;
    publish_hint(&ordinary->overflow, overflow);
    if (!overflow) urgency = 0;
    if (u64_load(&ordinary->overflow_urgency, RELAXED) != urgency)
        u64_swap(&ordinary->overflow_urgency, urgency, SEQ_CST);
}

static void release_and_wake(struct lane *lane) {
    struct wake wakes[sizeof lane->wakes / sizeof *lane->wakes];
    const unsigned count = lane->wake_count;
    precedo_future *spent = lane->spent;
    if (count) memcpy(wakes, lane->wakes, sizeof wakes);
    lane->wake_count = 0;
    lane->spent = NULL;
    lock_release(&lane->lock);

    for (unsigned i = 0; i < count; i++) wake_now(wakes[i]);
    while (spent) {
        precedo_future *const job = spent;
        spent = job->next;
        job_free(job);
    }
}

OUT_OF_LINE static void tell_other_lane(struct lane *lane, uint64_t urgency) {
    if (lane_is_urgent(lane))
        publish_overflow(lane, urgency);
    else
        publish_hint(&lane->spare_workers, lane_spare_workers(lane));
}

/* Returns whether there are two lanes in use. */
static bool unlock(struct lane *lane) {
    const precedo_executor *const executor = lane->executor;
    const bool has_work = lane->queue.count && !executor->paused;
    const uint64_t urgency = has_work ? urgency_of(queue_front_rank(&lane->queue).priority) : 0;
    publish_hint(&lane->queue_urgency, urgency);
    keep_a_worker_looking(lane, has_work);

    const bool two_lanes = executor->options.urgent_workers;
    if (two_lanes) tell_other_lane(lane, urgency);
    release_and_wake(lane);
    return two_lanes;
}

/* The urgent lane must never wait for the ordinary lock, so it only tries, and a holder comes here after its
 * release. Adding nothing pairs with the swap in publish_overflow: either the holder sees the overflow, or
 * the urgent lane sees the release. */
OUT_OF_LINE static void wake_for_overflow(struct lane *ordinary) {
    while (u32_load(&ordinary->needs_waking, SEQ_CST) && u64_add(&ordinary->overflow_urgency, 0, SEQ_CST) &&
           lock_try(&ordinary->lock))
        unlock(ordinary);
}

void lane_unlock(struct lane *lane) {
    if (unlock(lane)) wake_for_overflow(&lane->executor->lanes[LANE_ORDINARY]);
}

void lane_unlock_inner(struct lane *urgent) {
    unlock(urgent);
}

/* Locking */

void executor_lock(precedo_executor *executor) {
    lane_lock(&executor->lanes[LANE_ORDINARY]);
    lane_collect(&executor->lanes[LANE_ORDINARY]);
    lane_lock(&executor->lanes[LANE_URGENT]);
}

void executor_unlock(precedo_executor *executor) {
    lane_unlock_inner(&executor->lanes[LANE_URGENT]);
    lane_unlock(&executor->lanes[LANE_ORDINARY]);
}

struct lane *job_lock(const precedo_future *job) {
    for (;;) {
        struct lane *const lane = job_lane(job);
        lane_lock(lane);
        if (lane == job_lane(job)) {
            if (job_place(job) == PLACE_NOWHERE) lane_collect(lane);
            return lane;
        }
        lane_unlock(lane);
    }
}
