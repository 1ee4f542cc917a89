#include "core/repeat.h"

enum sequel repeat_choose(const precedo_future *job, struct outcome outcome) {
    const struct repeat *const repeat = job_repeat(job);
    if (!repeat || outcome.status == PRECEDO_CANCELLED) return SEQUEL_NONE;
    if (outcome.status == PRECEDO_OK) return repeat->period ? SEQUEL_NEXT_PERIOD : SEQUEL_NONE;
    if (repeat->retries_used == repeat->retries) return SEQUEL_NONE;
    const bool deserved = repeat->retry_if ? repeat->retry_if(job->arg, outcome.status, outcome.code)
                                           : outcome.status == PRECEDO_FAILED;
    return deserved ? SEQUEL_RETRY : SEQUEL_NONE;
}

/* From 0 to below 1. Jitter only has to differ between jobs, which a hash of the time and an address does. */
static double scatter(const void *address, instant now) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t bits = ((uint64_t)now ^ (uintptr_t)address) * golden_ratio;
    bits = (bits ^ bits >> 32) * golden_ratio;
    return (double)(bits >> 11) * 0x1p-53;
}

static precedo_duration back_off(const struct repeat *repeat, instant now) {
    const precedo_duration cap = repeat->retry_max_delay ? repeat->retry_max_delay : PRECEDO_FOREVER;
    const unsigned doublings = repeat->retries_used;
    const bool capped = doublings >= 63 || repeat->retry_delay > cap >> doublings;
    const precedo_duration delay = capped ? cap : repeat->retry_delay << doublings;
    if (delay == PRECEDO_FOREVER) return delay;
    return delay - (precedo_duration)((double)delay * repeat->retry_jitter * scatter(repeat, now));
}

static precedo_duration until_next_beat(const struct repeat *repeat, instant now) {
    if (repeat->spacing == PRECEDO_FIXED_GAP) return repeat->period;
    return repeat->period - (now - repeat->beat) % repeat->period;
}

void repeat_plan(precedo_future *job, enum sequel sequel) {
    struct schedule *const schedule = job_schedule(job);
    struct repeat *const repeat = job_repeat(job);
    schedule->run_spent = 0;
    if (sequel == SEQUEL_NEXT_PERIOD) {
        const instant now = clock_now();
        schedule_set_due(schedule, now, until_next_beat(repeat, now));
        repeat->beat = schedule->due;
        repeat->retries_used = 0;
        return;
    }
    schedule->due = 0;
    if (repeat->retry_delay > 0) {
        const instant now = clock_now();
        schedule_set_due(schedule, now, back_off(repeat, now));
    }
    repeat->retries_used++;
    repeat->retry_pending = true;
}
