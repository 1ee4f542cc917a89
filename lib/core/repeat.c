#include "core/repeat.h"

enum sequel repeat_choose(const precedo_future *job, struct outcome outcome) {
    const struct schedule *const schedule = job_schedule(job);
    if (!schedule || outcome.status == PRECEDO_CANCELLED) return SEQUEL_NONE;
    if (outcome.status == PRECEDO_OK) return schedule->period ? SEQUEL_NEXT_PERIOD : SEQUEL_NONE;
    if (schedule->retries_used == schedule->retries) return SEQUEL_NONE;
    const bool deserved = schedule->retry_if ? schedule->retry_if(job->arg, outcome.status, outcome.code)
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

static precedo_duration back_off(const struct schedule *schedule, instant now) {
    const precedo_duration cap = schedule->retry_max_delay ? schedule->retry_max_delay : PRECEDO_FOREVER;
    const unsigned doublings = schedule->retries_used;
    const bool capped = doublings >= 63 || schedule->retry_delay > cap >> doublings;
    const precedo_duration delay = capped ? cap : schedule->retry_delay << doublings;
    if (delay == PRECEDO_FOREVER) return delay;
    return delay - (precedo_duration)((double)delay * schedule->retry_jitter * scatter(schedule, now));
}

static precedo_duration until_next_beat(const struct schedule *schedule, instant now) {
    if (schedule->spacing == PRECEDO_FIXED_GAP) return schedule->period;
    return schedule->period - (now - schedule->beat) % schedule->period;
}

void repeat_plan(struct schedule *schedule, enum sequel sequel) {
    schedule->run_spent = 0;
    if (sequel == SEQUEL_NEXT_PERIOD) {
        const instant now = clock_now();
        schedule_set_due(schedule, now, until_next_beat(schedule, now));
        schedule->beat = schedule->due;
        schedule->retries_used = 0;
        return;
    }
    schedule->due = 0;
    if (schedule->retry_delay > 0) {
        const instant now = clock_now();
        schedule_set_due(schedule, now, back_off(schedule, now));
    }
    schedule->retries_used++;
    schedule->retry_pending = true;
}
