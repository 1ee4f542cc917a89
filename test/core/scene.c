#include "scene.h"

precedo_executor *executor;
struct gate gate;

void hold_all(precedo_executor *held) {
    hold_workers(held, &gate, precedo_executor_workers(held));
}

const char *end_scene(void) {
    gate_open(&gate);
    end_executor(executor);
    executor = NULL;
    return trail_take();
}

void post_mark(int priority, const char *text) {
    post(executor, priority, job_mark, MARK(text));
}

precedo_status run_job(precedo_fn *run, void *arg) {
    return finish(submit(executor, PRECEDO_NORMAL, run, arg));
}

precedo_future *start_until_stopped(int priority) {
    static struct counter started;
    const unsigned before = counter_read(&started);
    precedo_future *const future = submit(executor, priority, job_until_stopped, &started);
    counter_await(&started, before + 1);
    return future;
}

precedo_status final_status(precedo_future *future) {
    REQUIRE(precedo_future_is_done(future));
    return finish(future);
}
