/* Threads that end jobs push deliveries on a lock-free stack, under the job's own lock, which is what keeps
 * them in the order of ending. A consumer takes the whole stack and turns it over.
 *
 * The word that holds the stack also says whether the bell has been seen to. Whoever finds that it has not
 * rings it, after unlocking. A consumer leaves that mark alone until it runs dry, so a busy queue makes no
 * system calls. */
#include "compose/completions.h"

#include <precedo/completions.h>

#include "compose/listen.h"
#include "core/ending.h"
#include "core/registry.h"
#include "os/bell.h"

/* The low bits of the stack's word. */
enum {
    RUNG = 1 << 0,
    RUNG_BY_NICED = 1 << 1, /* That worker may be long in ringing, so others do not count on it. */
    CLOSED = 1 << 2,
    MARKS = RUNG | RUNG_BY_NICED | CLOSED
};

/* Its consumer frees it; or, if it stays on to ring, whichever of the two is the last of listener.spare. */
struct delivery {
    struct listener listener;
    precedo_completions *queue;
    precedo_completion completion;
    struct delivery *next;
};

struct precedo_completions {
    /* Newest first. Each push is a RELEASE that pairs with the ACQUIRE of whoever takes the stack. */
    alignas(CACHE_LINE) shared_u64 stack;

    /* These two counts are ACQ_REL, so that every use comes before the end. */
    alignas(CACHE_LINE) shared_u64 references; /* The owner's, and one for each delivery. */
    shared_u32 bell_users;                     /* The owner, and threads that are ringing. */
    int bell;
    struct lock lock;       /* Among consumers. Guards the next. */
    struct delivery *ready; /* Oldest first. */
};

static precedo_status queue_check(const precedo_completions *queue) {
    if (!queue) return PRECEDO_INVALID;
    return pool_is_inherited(queue) ? PRECEDO_FORKED : PRECEDO_OK;
}

static void queue_release(precedo_completions *queue, uint64_t references) {
    if (references && u64_add(&queue->references, -references, ACQ_REL) == references) pool_free(queue);
}

static void let_go_of_bell(precedo_completions *queue) {
    if (u32_add(&queue->bell_users, UINT32_MAX, ACQ_REL) == 1) bell_close(queue->bell);
}

static void ring_unless_closed(precedo_completions *queue) {
    uint32_t users = u32_load(&queue->bell_users, RELAXED);
    while (users && !u32_cas(&queue->bell_users, &users, users + 1, ACQ_REL)) {
    }
    if (!users) return;
    bell_ring(queue->bell);
    let_go_of_bell(queue);
}

/* Returns whether it was freed, which leaves its reference to the queue for the caller to release. */
static bool let_go_of(struct delivery *delivery) {
    shared_u32 *const users = &delivery->listener.spare;
    if (u32_load(users, ACQUIRE) > 1 && u32_add(users, UINT32_MAX, ACQ_REL) > 1) return false;
    pool_free(delivery);
    return true;
}

/* Delivering */

static struct delivery *top_of(uint64_t stack) {
    return (struct delivery *)(uintptr_t)(stack & ~(uint64_t)MARKS);
}

static uint64_t mark_of_this_thread(void) {
    const struct worker *const worker = this_thread.worker;
    const bool niced = worker && !lane_is_urgent(worker->lane) && worker->lane->executor->options.worker_nice;
    return niced ? RUNG_BY_NICED : RUNG;
}

/* The usual case: the bell has been seen to, and the push is the last touch of the queue and of the job. */
static bool push_quietly(struct delivery *delivery) {
    shared_u64 *const stack = &delivery->queue->stack;
    const uint64_t trusted = RUNG | mark_of_this_thread();
    for (uint64_t seen = u64_load(stack, RELAXED); seen & trusted;) {
        delivery->next = top_of(seen);
        if (u64_cas(stack, &seen, (uintptr_t)delivery | (seen & MARKS), RELEASE)) return true;
    }
    return false;
}

/* To be followed by ring_and_leave. A closed queue takes nothing, so the ringer stays the only user. */
static void push_as_ringer(struct delivery *delivery) {
    shared_u64 *const stack = &delivery->queue->stack;
    u32_store(&delivery->listener.spare, 2, RELAXED); /* Published by the push. */
    for (uint64_t seen = u64_load(stack, RELAXED); !(seen & CLOSED);) {
        delivery->next = top_of(seen);
        if (u64_cas(stack, &seen, (uintptr_t)delivery | (seen & MARKS) | mark_of_this_thread(), RELEASE))
            return;
    }
    u32_store(&delivery->listener.spare, 1, RELAXED);
    job_release(delivery->completion.future); /* Never the last: the ringer has another. */
}

static void ring_and_leave(struct delivery *delivery) {
    precedo_completions *const queue = delivery->queue;
    ring_unless_closed(queue);
    queue_release(queue, let_go_of(delivery));
}

static void deliver(struct listener *listener, precedo_future *job, enum job_event event) {
    struct delivery *const delivery = CONTAINER_OF(listener, struct delivery, listener);
    if (event == JOB_SETTLED) {
        ring_and_leave(delivery);
    } else if (!push_quietly(delivery)) {
        job_stay_on(job, listener);
        push_as_ringer(delivery);
    }
}

struct listener *delivery_create(precedo_future *job, precedo_completions *queue, void *context) {
    struct delivery *const delivery = alloc_beside(job, sizeof *delivery);
    if (!delivery) return NULL;
    *delivery = (struct delivery){
        .listener = {.notify = deliver, .events = JOB_ENDED, .spare = {1}},
        .queue = queue,
        .completion = {job, context},
    };
    u64_add(&queue->references, 1, RELAXED); /* The caller's use of the queue keeps it alive. */
    return &delivery->listener;
}

void delivery_discard(struct listener *listener) {
    struct delivery *const delivery = CONTAINER_OF(listener, struct delivery, listener);
    queue_release(delivery->queue, 1);
    pool_free(delivery);
}

precedo_status precedo_completions_add(precedo_completions *queue, precedo_future *future, void *context) {
    const precedo_status status =
        queue_check(queue) == PRECEDO_OK ? future_check(future) : queue_check(queue);
    if (status != PRECEDO_OK) return status;
    struct listener *const listener = delivery_create(future, queue, context);
    if (!listener) return PRECEDO_NO_RESOURCES;
    job_retain(future);

    struct delivery *const delivery = CONTAINER_OF(listener, struct delivery, listener);
    if (listen_unless_final(future, listener) || push_quietly(delivery)) return PRECEDO_OK;
    push_as_ringer(delivery);
    ring_and_leave(delivery);
    return PRECEDO_OK;
}

/* Consuming, under the consumers' lock */

static struct delivery *turn_over(uint64_t stack) {
    struct delivery *oldest = NULL;
    for (struct delivery *newest = top_of(stack); newest;) {
        struct delivery *const delivery = newest;
        newest = delivery->next;
        delivery->next = oldest;
        oldest = delivery;
    }
    return oldest;
}

/* The bell is silenced before the marks are cleared, so a ring for a later push cannot be lost. */
static bool refill(precedo_completions *queue) {
    if (queue->ready) return true;
    uint64_t stack = u64_load(&queue->stack, RELAXED);
    if (top_of(stack)) {
        while (!u64_cas(&queue->stack, &stack, stack & MARKS, ACQUIRE)) {
        }
    } else {
        bell_silence(queue->bell);
        stack = u64_swap(&queue->stack, 0, ACQ_REL);
        if (top_of(stack)) bell_ring(queue->bell); /* It slipped in, and the caller may leave it there. */
    }
    queue->ready = turn_over(stack);
    return queue->ready != NULL;
}

size_t precedo_completions_take(precedo_completions *queue, precedo_completion *completions,
                                size_t capacity) {
    if (queue_check(queue) != PRECEDO_OK || !completions) return 0;
    size_t count = 0;
    size_t freed = 0;
    lock_acquire(&queue->lock);
    while (count < capacity && refill(queue)) {
        struct delivery *const delivery = queue->ready;
        queue->ready = delivery->next;
        completions[count++] = delivery->completion;
        freed += let_go_of(delivery);
    }
    lock_release(&queue->lock);
    queue_release(queue, freed);
    return count;
}

precedo_status precedo_completions_wait(precedo_completions *queue, precedo_duration timeout) {
    const precedo_status status = queue_check(queue);
    if (status != PRECEDO_OK) return status;
    if (timeout > 0) chores_run_those_behind();
    for (const instant deadline = deadline_after(timeout);; bell_wait(queue->bell, deadline)) {
        lock_acquire(&queue->lock);
        const bool has_some = refill(queue);
        lock_release(&queue->lock);
        if (has_some) return PRECEDO_OK;
        if (clock_now() >= deadline) return PRECEDO_TIMEOUT;
    }
}

/* The queue's own life */

precedo_status precedo_completions_create(precedo_completions **out) {
    if (!out) return PRECEDO_INVALID;
    *out = NULL;
    precedo_completions *const queue = pool_alloc(POOL_ORDINARY, sizeof *queue);
    if (!queue) return PRECEDO_NO_RESOURCES;
    *queue = (precedo_completions){.references = {1}, .bell_users = {1}, .bell = bell_open()};
    if (queue->bell < 0) {
        pool_free(queue);
        return PRECEDO_NO_RESOURCES;
    }
    *out = queue;
    return PRECEDO_OK;
}

int precedo_completions_fd(const precedo_completions *queue) {
    return queue_check(queue) == PRECEDO_OK ? queue->bell : -1;
}

/* Returns how many were freed. */
static size_t release_all(struct delivery *next) {
    size_t freed = 0;
    while (next) {
        struct delivery *const delivery = next;
        next = delivery->next;
        job_release(delivery->completion.future);
        freed += let_go_of(delivery);
    }
    return freed;
}

void precedo_completions_destroy(precedo_completions *queue) {
    if (queue_check(queue) != PRECEDO_OK) return;
    size_t freed = release_all(queue->ready);
    freed += release_all(turn_over(u64_swap(&queue->stack, CLOSED, ACQUIRE)));
    let_go_of_bell(queue);
    queue_release(queue, freed + 1);
}
