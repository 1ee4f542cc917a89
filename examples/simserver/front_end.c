/* Jobs on other machines: they are queued on a Redis or Valkey server, and nodes run them. */
#include <pthread.h>
#include <stdlib.h>

#include "backend.h"
#include "cluster.h"
#include "id.h"

/* Short, because a client is waiting, and can be told to try again. */
#define CALL_TIMEOUT PRECEDO_SECONDS(2)

enum {
    RUNS_AT_ONCE = 256
};

typedef struct front_end {
    backend base;
    precedo_cluster *cluster;
    size_t max_queued;

    /* A group is for one executor's jobs, so the update is a list. */
    precedo_future **update;
    size_t update_size;

    pthread_mutex_t failures_lock; /* Guards the next two. */
    precedo_failure failures[PRECEDO_FAILURES_KEPT];
    uint64_t failure_count;
} front_end;

static void note_failure(void *context, precedo_future *future) {
    front_end *self = context;
    precedo_failure failure = {
        .tag = precedo_future_tag(future),
        .priority = precedo_future_priority(future),
        .status = precedo_future_get_for(future, 0, NULL),
        .code = precedo_future_error(future),
        .attempts = precedo_future_attempts(future),
    };
    if (failure.status == PRECEDO_OK || failure.status == PRECEDO_CANCELLED) return;
    snprintf(failure.label, sizeof failure.label, "%s", precedo_future_label(future));
    snprintf(failure.message, sizeof failure.message, "%s", precedo_future_message(future));

    pthread_mutex_lock(&self->failures_lock);
    failure.number = self->failure_count + 1;
    self->failures[self->failure_count++ % PRECEDO_FAILURES_KEPT] = failure;
    pthread_mutex_unlock(&self->failures_lock);
}

static size_t failures(backend *base, precedo_failure *kept, uint64_t *omitted) {
    front_end *self = (front_end *)base;
    pthread_mutex_lock(&self->failures_lock);
    const size_t count =
        self->failure_count < PRECEDO_FAILURES_KEPT ? self->failure_count : PRECEDO_FAILURES_KEPT;
    *omitted = self->failure_count - count;
    for (size_t i = 0; i < count; i++) kept[i] = self->failures[(*omitted + i) % PRECEDO_FAILURES_KEPT];
    pthread_mutex_unlock(&self->failures_lock);
    return count;
}

/* Without memory for the callback the job still runs, and only this report misses it. */
static void watch_for_failure(front_end *self, precedo_future *future) {
    const precedo_status ignored = precedo_future_on_done(future, note_failure, self);
    (void)ignored;
}

/* The bound is loose: other submits can come between this look and ours. */
static precedo_status check_room(front_end *self, int priority, size_t needed, char *error) {
    size_t queued;
    const precedo_status status = precedo_cluster_count(self->cluster, &queued, NULL, error);
    if (status != PRECEDO_OK) return status;
    const size_t places = priority < PRECEDO_NORMAL ? 2 * self->max_queued : self->max_queued;
    return queued + needed <= places ? PRECEDO_OK : PRECEDO_FULL;
}

static precedo_cluster_job describe(const order *wanted, const simulation_input *input) {
    return (precedo_cluster_job){
        .handler = SIMULATION_HANDLER,
        .input = input->text,
        .size = input->size,
        .tag = wanted->id,
        .label = wanted->label,
        .priority = wanted->priority,
        .start_within = wanted->start_within,
        .run_limit = wanted->run_limit,
    };
}

static precedo_status submit(backend *base, const order *wanted, precedo_future **out, char *error) {
    front_end *self = (front_end *)base;
    const simulation_input input = simulation_encode(&wanted->simulation);
    const id_text id = id_format(wanted->id);
    precedo_cluster_job job = describe(wanted, &input);
    job.id = id.chars;

    precedo_status status = check_room(self, wanted->priority, 1, error);
    if (status == PRECEDO_OK) status = precedo_cluster_submit(self->cluster, &job, out, error);
    if (status == PRECEDO_OK) watch_for_failure(self, *out);
    return status;
}

static precedo_status find(backend *base, uint64_t id, precedo_future **out, char *error) {
    const id_text text = id_format(id);
    return precedo_cluster_find(((front_end *)base)->cluster, text.chars, out, error);
}

/* From the back, so that stopping one run never lets another start. */
static precedo_status cancel_update(backend *base, size_t *cancelled) {
    front_end *self = (front_end *)base;
    *cancelled = 0;
    for (size_t i = self->update_size; i-- > 0;) {
        if (precedo_future_cancel(self->update[i], true)) {
            ++*cancelled;
        } else if (!precedo_future_is_done(self->update[i])) {
            /* Either it has just ended, or the server is out of reach. */
            const precedo_status status = precedo_cluster_count(self->cluster, NULL, NULL, NULL);
            if (status != PRECEDO_OK) return status;
        }
    }
    return PRECEDO_OK;
}

static void forget_update(front_end *self) {
    while (self->update_size > 0) precedo_future_release(self->update[--self->update_size]);
    free(self->update);
    self->update = NULL;
}

static precedo_status extend_update(front_end *self, const order *wanted, size_t runs, char *error) {
    simulation_input inputs[RUNS_AT_ONCE];
    precedo_cluster_job jobs[RUNS_AT_ONCE];
    order run = *wanted;
    for (size_t i = 0; i < runs; i++) {
        run.id = run.simulation.field = (uint32_t)(self->update_size + i);
        inputs[i] = simulation_encode(&run.simulation);
        jobs[i] = describe(&run, &inputs[i]);
    }
    size_t accepted = 0;
    const precedo_status status = precedo_cluster_submit_many(
        self->cluster, jobs, runs, &self->update[self->update_size], &accepted, error);
    while (accepted-- > 0) watch_for_failure(self, self->update[self->update_size++]);
    return status;
}

static precedo_status start_update(backend *base, const order *wanted, size_t runs, char *error) {
    front_end *self = (front_end *)base;
    forget_update(self);
    if (runs == 0) return PRECEDO_OK;
    self->update = calloc(runs, sizeof(precedo_future *));
    if (!self->update) return PRECEDO_NO_RESOURCES;

    precedo_status status = check_room(self, wanted->priority, runs, error);
    while (status == PRECEDO_OK && self->update_size < runs) {
        const size_t left = runs - self->update_size;
        status = extend_update(self, wanted, left < RUNS_AT_ONCE ? left : RUNS_AT_ONCE, error);
    }
    return status;
}

static update_counts count_update(backend *base) {
    const front_end *self = (front_end *)base;
    update_counts counts = {0};
    for (size_t i = 0; i < self->update_size; i++) {
        switch (precedo_future_get_for(self->update[i], 0, NULL)) {
        case PRECEDO_TIMEOUT: counts.unfinished++; break;
        case PRECEDO_OK: counts.succeeded++; break;
        case PRECEDO_CANCELLED: counts.cancelled++; break;
        default: counts.failed++;
        }
    }
    return counts;
}

static void write_gauge(FILE *out, const char *name, const char *help, size_t value) {
    fprintf(out, "# HELP %s %s\n# TYPE %s gauge\n%s %zu\n", name, help, name, name, value);
}

static void write_metrics(backend *base, FILE *out) {
    size_t queued;
    size_t unfinished;
    const bool up =
        precedo_cluster_count(((front_end *)base)->cluster, &queued, &unfinished, NULL) == PRECEDO_OK;
    write_gauge(out, "simserver_queue_up", "Whether the shared queue answered.", up);
    if (!up) return;
    write_gauge(out, "simserver_queued_jobs", "Jobs in the shared queue that wait for a node.", queued);
    write_gauge(out, "simserver_unfinished_jobs", "Jobs in the shared queue that have not ended.",
                unfinished);
}

/* Accepted jobs outlive a front end, so it has nothing to stop and nothing to wait for. */
static void shut_down(backend *base, precedo_shutdown mode) {
    (void)base;
    (void)mode;
}

static bool is_idle(backend *base) {
    (void)base;
    return true;
}

static void destroy(backend *base) {
    front_end *self = (front_end *)base;
    precedo_cluster_disconnect(self->cluster);
    forget_update(self);
}

static const backend_methods methods = {
    .submit = submit,
    .find = find,
    .cancel_update = cancel_update,
    .start_update = start_update,
    .count_update = count_update,
    .failures = failures,
    .write_metrics = write_metrics,
    .shut_down = shut_down,
    .is_idle = is_idle,
    .destroy = destroy,
};

backend *front_end_backend(const config *settings) {
    static front_end self = {.base = {.methods = &methods, .is_remote = true},
                             .failures_lock = PTHREAD_MUTEX_INITIALIZER};
    self.cluster = cluster_join(settings, CALL_TIMEOUT);
    self.max_queued = settings->executor.max_queued;
    return &self.base;
}
