/* Jobs on this machine, in threads or in child processes. */
#include <err.h>
#include <stdlib.h>

#include "backend.h"

typedef struct local {
    backend base;
    precedo_processes *processes; /* NULL for threads. */
    precedo_group *update;        /* NULL before the first. */
} local;

static precedo_status submit_to_group(local *self, const order *wanted, precedo_group *group,
                                      precedo_future **out) {
    const simulation_input input = simulation_encode(&wanted->simulation);
    const precedo_call call = {.handler = SIMULATION_HANDLER, .input = input.text, .size = input.size};
    const precedo_job job = {
        .tag = wanted->id,
        .label = wanted->label,
        .priority = wanted->priority,
        .start_within = wanted->start_within,
        .run_limit = wanted->run_limit,
        .group = group,
    };
    return self->processes ? precedo_processes_submit(self->processes, &call, &job, out)
                           : precedo_submit_call(self->base.executor, simulation_handlers, &call, &job, out);
}

static precedo_status submit(backend *base, const order *wanted, precedo_future **out, char *error) {
    *error = '\0';
    return submit_to_group((local *)base, wanted, NULL, out);
}

static precedo_status find(backend *base, uint64_t id, precedo_future **out, char *error) {
    (void)base;
    (void)id;
    *out = NULL;
    *error = '\0';
    return PRECEDO_NOT_FOUND;
}

static precedo_status cancel_update(backend *base, size_t *cancelled) {
    local *self = (local *)base;
    *cancelled = 0;
    return self->update ? precedo_group_cancel(self->update, true, cancelled) : PRECEDO_OK;
}

static precedo_status start_update(backend *base, const order *wanted, size_t runs, char *error) {
    local *self = (local *)base;
    *error = '\0';
    precedo_group_release(self->update);
    precedo_status status = precedo_group_create(base->executor, &self->update);

    order run = *wanted;
    for (uint32_t field = 0; field < runs && status == PRECEDO_OK; field++) {
        run.id = run.simulation.field = field;
        status = submit_to_group(self, &run, self->update, NULL);
    }
    return status;
}

static update_counts count_update(backend *base) {
    const precedo_group_counts counts = precedo_group_count(((local *)base)->update);
    return (update_counts){
        .unfinished = counts.waiting + counts.running,
        .succeeded = counts.succeeded,
        .failed = counts.failed + counts.expired + counts.overran + counts.evicted,
        .cancelled = counts.cancelled,
    };
}

static size_t failures(backend *base, precedo_failure *kept, uint64_t *omitted) {
    return precedo_executor_failures(base->executor, kept, PRECEDO_FAILURES_KEPT, omitted);
}

static void shut_down(backend *base, precedo_shutdown mode) {
    precedo_executor_shutdown(base->executor, mode);
}

static bool is_idle(backend *base) {
    return precedo_executor_wait_idle(base->executor, 0) == PRECEDO_OK;
}

static void destroy(backend *base) {
    local *self = (local *)base;
    precedo_group_release(self->update);
    if (self->processes)
        precedo_processes_destroy(self->processes);
    else
        precedo_executor_destroy(base->executor);
}

static const backend_methods methods = {
    .submit = submit,
    .find = find,
    .cancel_update = cancel_update,
    .start_update = start_update,
    .count_update = count_update,
    .failures = failures,
    .shut_down = shut_down,
    .is_idle = is_idle,
    .destroy = destroy,
};

backend *local_backend(const config *settings) {
    static local self = {.base.methods = &methods};
    if (settings->processes) {
        char error[PRECEDO_ERROR_SIZE];
        const precedo_processes_options children = {.executor = &settings->executor, .error = error};
        if (precedo_processes_create(&children, &self.processes) != PRECEDO_OK)
            errx(EXIT_FAILURE, "cannot start the child processes: %s", error);
        self.base.executor = precedo_processes_executor(self.processes);
    } else {
        const precedo_status status = precedo_executor_create(&settings->executor, &self.base.executor);
        if (status != PRECEDO_OK)
            errx(EXIT_FAILURE, "cannot start the workers: %s", precedo_status_string(status));
    }
    return &self.base;
}
