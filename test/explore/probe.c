#include "probe.h"

#include "os/futex.h"

static unsigned starts;

precedo_executor *executor_at_rest(precedo_executor_options options) {
    if (!options.workers) options.workers = 1;
    precedo_executor *executor = NULL;
    CHECK_OK(precedo_executor_create(&options, &executor));
    machine_settle();
    starts = 0;
    return executor;
}

void executor_end(precedo_executor *executor) {
    machine_explore(false);
    CHECK_OK(precedo_executor_destroy(executor));
}

thread_handle spawn(void *(*main)(void *), void *arg) {
    thread_handle thread = 0;
    CHECK(thread_start(&thread, 0, main, arg));
    return thread;
}

/* Gates and data */

enum {
    GATE_SHUT,
    GATE_AWAITED,
    GATE_OPEN
};

void gate_open(struct gate *gate) {
    if (u32_swap(&gate->open, GATE_OPEN, RELEASE) == GATE_AWAITED) futex_wake_all(&gate->open);
}

void gate_pass(struct gate *gate) {
    for (uint32_t seen = GATE_SHUT; u32_cas(&gate->open, &seen, GATE_AWAITED, ACQUIRE) || seen != GATE_OPEN;
         seen = GATE_SHUT)
        futex_wait(&gate->open, GATE_AWAITED, NEVER);
}

void data_write(int *data, int value) {
    machine_access(data, sizeof *data, true, __builtin_return_address(0));
    *data = value;
}

int data_read(const int *data) {
    machine_access(data, sizeof *data, false, __builtin_return_address(0));
    return *data;
}

/* Probes */

static void record(struct probe *probe, unsigned *count) {
    machine_note(true);
    data_write(&probe->data, probe->data + 1);
    ++*count;
}

static int run_probe(void *arg, void **result) {
    struct probe *const probe = arg;
    CHECK(!probe->running && !probe->arg_drops);
    probe->running = true;
    probe->started_as = ++starts;
    probe->worker = precedo_worker_index();
    record(probe, &probe->runs);
    gate_open(&probe->has_run);

    const int code = probe->body ? probe->body(probe) : 0;
    machine_note(true);
    data_write(&probe->data, probe->data + 1);
    probe->running = false;
    *result = probe;
    return code;
}

static void drop_arg(void *arg) {
    struct probe *const probe = arg;
    CHECK(!probe->running && !probe->arg_drops);
    record(probe, &probe->arg_drops);
}

static void drop_result(void *result) {
    struct probe *const probe = result;
    record(probe, &probe->result_drops);
    CHECK(probe->result_drops <= probe->runs);
}

const precedo_job *probe_job(struct probe *probe) {
    probe->job.run = run_probe;
    probe->job.arg = probe;
    probe->job.drop_arg = probe->owns ? drop_arg : NULL;
    probe->job.drop_result = probe->owns ? drop_result : NULL;
    data_write(&probe->data, 0);
    return &probe->job;
}

precedo_status probe_try_submit(struct probe *probe) {
    probe->submitted =
        precedo_submit_job(probe->executor, probe_job(probe), probe->detached ? NULL : &probe->future);
    if (probe->submitted != PRECEDO_OK) CHECK(!probe->future && !probe->runs && !probe->arg_drops);
    return probe->submitted;
}

void probe_submit(struct probe *probe) {
    CHECK_OK(probe_try_submit(probe));
}

void probe_hold_worker(struct probe *probe) {
    if (!probe->body) probe->body = body_pass_gate;
    probe_submit(probe);
    machine_settle();
    CHECK(probe->running);
}

precedo_status probe_get(struct probe *probe) {
    void *result = NULL;
    const precedo_status status = precedo_future_get(probe->future, &result);
    CHECK(!probe->running && probe->arg_drops == probe->owns);
    CHECK(status != PRECEDO_OK || (probe->runs > 0 && result == probe));
    CHECK(probe->runs > 0 || !result);
    data_read(&probe->data);
    return status;
}

precedo_status probe_finish(struct probe *probe) {
    const precedo_status status = probe_get(probe);
    precedo_future_release(probe->future);
    return status;
}

/* Bodies */

int body_pass_gate(struct probe *self) {
    gate_pass(&self->gate);
    return 0;
}

int body_sleep_until_stopped(struct probe *self) {
    (void)self;
    CHECK_STATUS(precedo_sleep(TOO_LONG), PRECEDO_CANCELLED);
    return 0;
}

int body_get_other(struct probe *self) {
    return (int)precedo_future_get(self->other->future, NULL);
}

int body_get_other_after_gate(struct probe *self) {
    gate_pass(&self->gate);
    return body_get_other(self);
}

int body_yield_once(struct probe *self) {
    gate_pass(&self->gate);
    return self->runs == 1 ? precedo_yield() : 0;
}

/* Threads */

void *thread_submit(void *probe) {
    probe_try_submit(probe);
    return NULL;
}

void *thread_submit_and_finish(void *probe) {
    probe_submit(probe);
    CHECK_OK(probe_finish(probe));
    return NULL;
}

void *thread_get(void *probe) {
    probe_get(probe);
    return NULL;
}

void *thread_interrupt(void *probe) {
    const bool cancelled = precedo_future_cancel(((struct probe *)probe)->future, true);
    if (cancelled) CHECK_STATUS(probe_get(probe), PRECEDO_CANCELLED);
    return NULL;
}

void *thread_promote(void *future) {
    precedo_future_set_priority(future, PRECEDO_INTERACTIVE);
    return NULL;
}

void *thread_abort(void *executor) {
    precedo_executor_shutdown(executor, PRECEDO_ABORT);
    return NULL;
}

void *thread_destroy(void *executor) {
    CHECK_OK(precedo_executor_destroy(executor));
    return NULL;
}
