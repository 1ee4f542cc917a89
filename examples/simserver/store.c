#include "store.h"

#include <search.h>
#include <stdlib.h>

#include "delivery.h"

typedef struct stored_job {
    recipient ending;
    store *store;
    uint64_t id;
    precedo_future *future;
    LIST_HEAD(, watcher) watchers;
    STAILQ_ENTRY(stored_job) finished_link;
} stored_job;

static int compare_ids(const void *left, const void *right) {
    const uint64_t a = ((const stored_job *)left)->id;
    const uint64_t b = ((const stored_job *)right)->id;
    return (a > b) - (a < b);
}

static stored_job *look_up(const store *self, uint64_t id) {
    stored_job *const *node = tfind(&(stored_job){.id = id}, &self->by_id, compare_ids);
    return node ? *node : NULL;
}

static void free_job(void *job) {
    precedo_future_release(((stored_job *)job)->future);
    free(job);
}

static void wake_watchers(stored_job *job) {
    for (watcher *first; (first = LIST_FIRST(&job->watchers));) first->wake(first);
}

static void forget_oldest(store *self) {
    stored_job *oldest = STAILQ_FIRST(&self->finished);
    STAILQ_REMOVE_HEAD(&self->finished, finished_link);
    self->finished_count--;
    tdelete(oldest, &self->by_id, compare_ids);
    free_job(oldest);
}

static void job_ended(recipient *ending, precedo_future *future) {
    (void)future;
    stored_job *job = (stored_job *)ending;
    store *self = job->store;
    wake_watchers(job);
    STAILQ_INSERT_TAIL(&self->finished, job, finished_link);
    if (++self->finished_count > self->keep) forget_oldest(self);
}

void store_init(store *self, precedo_completions *completions, size_t keep) {
    *self = (store){.completions = completions, .keep = keep};
    STAILQ_INIT(&self->finished);
}

void store_destroy(store *self) {
    tdestroy(self->by_id, free_job);
}

bool store_add(store *self, uint64_t id, precedo_future *future) {
    stored_job *job = malloc(sizeof *job);
    if (!job) return false;
    *job = (stored_job){.ending.receive = job_ended, .store = self, .id = id, .future = future};
    precedo_future_retain(future);

    if (tsearch(job, &self->by_id, compare_ids) &&
        precedo_completions_add(self->completions, future, job) == PRECEDO_OK)
        return true;
    tdelete(job, &self->by_id, compare_ids);
    free_job(job);
    return false;
}

precedo_future *store_get(const store *self, uint64_t id) {
    const stored_job *job = look_up(self, id);
    if (!job) return NULL;
    precedo_future_retain(job->future);
    return job->future;
}

void store_watch(store *self, uint64_t id, watcher *waiting) {
    stored_job *job = look_up(self, id);
    LIST_INSERT_HEAD(&job->watchers, waiting, link);
}

void store_unwatch(watcher *waiting) {
    LIST_REMOVE(waiting, link);
}

static void wake_node(const void *node, VISIT visit, int depth) {
    (void)depth;
    if (visit == leaf || visit == preorder) wake_watchers(*(stored_job *const *)node);
}

void store_wake_all(store *self) {
    twalk(self->by_id, wake_node);
}
