#include "core/job.h"

#include <assert.h>
#include <stdlib.h>

#include "base/pool.h"
#include "os/futex.h"

#define PROGRESS_MASK (UINT64_C(0xfffff) << JOB_PROGRESS_SHIFT)
#define PROGRESS_STEPS 1000000

static_assert(sizeof(precedo_future) <= CACHE_LINE && sizeof(struct schedule) <= CACHE_LINE &&
                  sizeof(struct details) <= CACHE_LINE && sizeof(struct repeat) <= CACHE_LINE &&
                  sizeof(struct ration) <= CACHE_LINE,
              "a job and each of its parts is one cache line");
static_assert(5 * CACHE_LINE <= POOL_MAX_SIZE, "a job with every part fits the pool");
static_assert((int)PRECEDO_FULL <= (int)JOB_STATUS, "every final status fits the state word");

const struct job_methods *job_methods(const precedo_future *job) {
    static const struct job_methods none;
    const struct job_kind *const kind = job_kind(job);
    return kind ? kind->methods : &none;
}

/* RELAXED, as no other data is published through these bits. */
static bool replace_bits(precedo_future *job, uint64_t mask, uint64_t bits) {
    uint64_t state = u64_load(&job->state, RELAXED);
    while ((state & mask) != bits && !u64_cas(&job->state, &state, (state & ~mask) | bits, RELAXED)) {
    }
    return (state & mask) != bits;
}

bool job_set_flag(precedo_future *job, uint64_t flag, bool on) {
    return replace_bits(job, flag, on ? flag : 0);
}

void job_set_progress(precedo_future *job, double fraction) {
    uint64_t half_steps = 0; /* Also for NaN. */
    if (fraction > 0) half_steps = (uint64_t)((fraction < 1 ? fraction : 1) * 2 * PROGRESS_STEPS);
    replace_bits(job, PROGRESS_MASK, (half_steps + 1) / 2 << JOB_PROGRESS_SHIFT);
}

double job_progress(const precedo_future *job) {
    const uint64_t state = job_state(job);
    if ((state & (JOB_FINAL | JOB_STATUS)) == (JOB_FINAL | PRECEDO_OK)) return 1;
    return (double)((state & PROGRESS_MASK) >> JOB_PROGRESS_SHIFT) / PROGRESS_STEPS;
}

unsigned job_attempts(const precedo_future *job) {
    if (!job_has(job, JOB_STARTED) && job_place(job) != PLACE_RUNNING) return 0;
    const struct repeat *const repeat = job_repeat(job);
    return repeat ? 1 + repeat->retries_used - repeat->retry_pending : 1;
}

void job_drop_arg(precedo_future *job) {
    struct details *const details = job_details(job);
    if (!details || !details->drop_arg) return;
    details->drop_arg(job->arg);
    details->drop_arg = NULL;
}

void job_add_listener(precedo_future *job, struct listener *listener) {
    if (listener->events & JOB_READY)
        ring_prepend(&job->listeners, &listener->link);
    else
        ring_append(&job->listeners, &listener->link);
}

OUT_OF_LINE void job_notify(precedo_future *job, enum job_event event) {
    for (struct link *link = job->listeners; link; link = ring_next(job->listeners, link)) {
        struct listener *const listener = listener_at(link);
        if (listener->events & event)
            listener->notify(listener, job, event);
        else if (event == JOB_READY)
            return;
    }
}

uint64_t job_turn_final(precedo_future *job, uint64_t started, bool keep) {
    assert(job_place(job) == PLACE_ENDED && !job_is_final(job));
    const uint64_t ending = JOB_FINAL | started | job->outcome.status;
    uint64_t state = job_state(job);
    for (;;) {
        const uint64_t dropped = keep || state < 2 * JOB_REFERENCE ? 0 : JOB_REFERENCE;
        /* ACQUIRE as well, for the same reason as in job_release: this thread may be the one to free it. */
        if (u64_cas(&job->state, &state, (state | ending) - dropped, ACQ_REL)) return state;
    }
}

/* The flag and JOB_FINAL are in one word, so either the ending thread sees the flag or this one
 * sees the end. */
bool job_sleep_until_final(precedo_future *job, instant deadline) {
    uint64_t state = job_state(job);
    while (!(state & JOB_FINAL)) {
        if (!(state & JOB_SLEEPERS) && !u64_cas(&job->state, &state, state | JOB_SLEEPERS, ACQUIRE)) continue;
        if (!futex_wait(futex_low_half(&job->state), (uint32_t)state | JOB_SLEEPERS, deadline))
            return job_is_final(job);
        state = job_state(job);
    }
    return true;
}

void job_retain(precedo_future *job) {
    u64_add(&job->state, JOB_REFERENCE, RELAXED); /* Whatever let the caller reach the job keeps it alive. */
}

bool job_has_destructor(const precedo_future *job) {
    const struct details *const details = job_details(job);
    return details && (details->kind || (details->drop_result && job->result));
}

OUT_OF_LINE static void run_destructors(precedo_future *job) {
    const struct details *const details = job_details(job);
    if (details->drop_result && job->result && !job_has(job, JOB_TAKEN)) details->drop_result(job->result);
    if (job_methods(job)->destroy) job_methods(job)->destroy(job);
}

/* Each release is a RELEASE and the last an ACQUIRE, so all use of the job comes before it is freed.
 * A sole owner has nobody to tell, and skips the write. */
void job_release(precedo_future *job) {
    if (job_state(job) >= 2 * JOB_REFERENCE &&
        u64_add(&job->state, -JOB_REFERENCE, ACQ_REL) >= 2 * JOB_REFERENCE)
        return;
    assert(job_is_final(job));
    if (job_has_destructor(job)) run_destructors(job);
    job_free(job);
}

void job_free(precedo_future *job) {
    const struct details *const details = job_details(job);
    if (details && details->label) free(details->label);
    if (job_place(job) == PLACE_ENDED && job->message) free(job->message);
    pool_free(job);
}
