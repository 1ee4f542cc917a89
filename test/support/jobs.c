#include "support/jobs.h"

#include "support/require.h"

precedo_executor *start_executor(const precedo_executor_options *options) {
    precedo_executor *executor;
    REQUIRE_OK(precedo_executor_create(options, &executor));
    return executor;
}

void end_executor(precedo_executor *executor) {
    REQUIRE_OK(precedo_executor_destroy(executor));
}

precedo_future *submit(precedo_executor *executor, int priority, precedo_fn *run, void *arg) {
    precedo_future *future;
    REQUIRE_OK(precedo_submit(executor, priority, run, arg, &future));
    return future;
}

precedo_future *submit_job(precedo_executor *executor, const precedo_job *job) {
    precedo_future *future;
    REQUIRE_OK(precedo_submit_job(executor, job, &future));
    return future;
}

void post(precedo_executor *executor, int priority, precedo_fn *run, void *arg) {
    REQUIRE_OK(precedo_submit(executor, priority, run, arg, NULL));
}

precedo_status finish(precedo_future *future) {
    const precedo_status status = precedo_future_get(future, NULL);
    precedo_future_release(future);
    return status;
}

void hold_workers(precedo_executor *executor, struct gate *gate, unsigned count) {
    const unsigned before = counter_read(&gate->arrived);
    for (unsigned held = 1; held <= count; held++) {
        post(executor, PRECEDO_NORMAL, job_at_gate, gate);
        gate_await_arrivals(gate, before + held);
    }
}

int job_echo(void *arg, void **result) {
    *result = arg;
    return 0;
}

int job_fail(void *code, void **result) {
    (void)result;
    return precedo_fail((int)(intptr_t)code, "code %d", (int)(intptr_t)code);
}

int job_count(void *counter, void **result) {
    (void)result;
    counter_add(counter);
    return 0;
}

int job_at_gate(void *gate, void **result) {
    (void)result;
    gate_pass(gate);
    return 0;
}

int job_until_stopped(void *counter, void **result) {
    (void)result;
    if (counter) counter_add(counter);
    REQUIRE_STATUS(precedo_sleep(PATIENCE), PRECEDO_CANCELLED);
    return 0;
}

int job_get(void *future, void **result) {
    return (int)precedo_future_get(future, result);
}

int job_forbidden(void *arg, void **result) {
    (void)arg;
    (void)result;
    require_failed(__FILE__, __LINE__, "a job ran that must not");
}
