#include "process/stand_in.h"

#include "core/attempt.h"
#include "core/ending.h"

/* An executor with no threads and an empty queue. Its one lane's lock guards the job, as any lane's does. */
static precedo_executor executor;
static struct lane *const lane = &executor.lanes[LANE_ORDINARY];
static struct worker worker;
static struct attempt current;
static struct mailbox *mailbox;

static struct {
    alignas(CACHE_LINE) precedo_future job;
    alignas(CACHE_LINE) struct schedule schedule;
    alignas(CACHE_LINE) struct details details;
    alignas(CACHE_LINE) struct repeat repeat;
} record;

void stand_in_init(struct mailbox *shared) {
    mailbox = shared;
    lane->executor = &executor;
    worker = (struct worker){.lane = lane, .index = mailbox->worker_index};
    record.job = (precedo_future){.lane = {lane}, .state = {JOB_SCHEDULED | JOB_DETAILED | JOB_REPEATING}};
    record.job.item.place = PLACE_ENDED;
}

/* These two need the lock and a running call, so that nothing of one call can spill into the next. */

static void heed_stop_request(void) {
    if (u32_load(&mailbox->stops, RELAXED) % 2 == 1) job_request_stop(&record.job, PRECEDO_CANCELLED);
}

static void publish_progress(void) {
    u32_store(&mailbox->progress, (uint32_t)job_state(&record.job) >> JOB_PROGRESS_SHIFT, RELAXED);
}

void stand_in_begin(unsigned attempt) {
    lane_lock(lane);
    current = (struct attempt){.yields_above = {UINT64_MAX}, .job = &record.job, .worker = &worker};
    record.job.item.place = PLACE_RUNNING;
    record.job.attempt = &current;
    record.repeat.retries_used = attempt - 1;
    job_set_progress(&record.job, 0);
    heed_stop_request();
    lane_unlock(lane);
    this_thread.worker = &worker;
    this_thread.attempt = &current;
}

char *stand_in_end(void) {
    this_thread.attempt = NULL;
    this_thread.worker = NULL;
    if (current.used_on_stop) attempt_set_on_stop(&current, NULL, NULL);
    lane_lock(lane);
    publish_progress();
    record.job.item.place = PLACE_ENDED;
    lane_unlock(lane);
    return current.message;
}

void stand_in_catch_up(void) {
    lane_lock(lane);
    if (job_place(&record.job) == PLACE_RUNNING) {
        publish_progress();
        heed_stop_request();
    }
    lane_unlock(lane);
    chores_run();
}
