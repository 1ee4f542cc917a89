/* A scene small enough to draw. The first user finds the urgent worker idle. The second finds it busy, and
 * gets the next worker that is free. */
#include "demo_scene.h"

#include "check.h"
#include "model/soil_water.h"

enum {
    FIELDS = 16,
    FIELD_YEARS = 2000,
    USER_YEARS = 2500,
};

typedef struct field_run {
    soil_run run;
    int64_t years;
} field_run;

static int simulate(void *arg, void **result) {
    field_run *work = arg;
    soil_run_for_years(&work->run, work->years, NULL, NULL);
    *result = work;
    return 0;
}

static void submit(precedo_executor *executor, const char *label, int priority, field_run *work,
                   precedo_future **out) {
    const precedo_job job = {.run = simulate, .arg = work, .priority = priority, .label = label};
    check(precedo_submit_job(executor, &job, out), "submit");
}

static void play(precedo_executor *executor) {
    field_run fields[FIELDS];
    precedo_future *fourth;
    for (uint32_t i = 0; i < FIELDS; i++) {
        char label[16];
        snprintf(label, sizeof label, "field %u", i + 1);
        fields[i] = (field_run){soil_run_start(i, 0), FIELD_YEARS + i * 7 % 5 * FIELD_YEARS / 10};
        submit(executor, label, PRECEDO_BATCH, &fields[i], i == 3 ? &fourth : NULL);
    }

    check(precedo_future_get(fourth, NULL), "get");
    precedo_future_release(fourth);
    field_run users[] = {{soil_run_start(100, 0), USER_YEARS}, {soil_run_start(101, 0), USER_YEARS}};
    check(precedo_sleep(PRECEDO_MS(5)), "sleep");
    submit(executor, "user A", PRECEDO_INTERACTIVE, &users[0], NULL);
    check(precedo_sleep(PRECEDO_MS(5)), "sleep");
    submit(executor, "user B", PRECEDO_INTERACTIVE, &users[1], NULL);
    check(precedo_executor_wait_idle(executor, PRECEDO_FOREVER), "wait for idle");
}

bool trace_scene(const char *path) {
    FILE *out = fopen(path, "we");
    if (!out) {
        perror(path);
        return false;
    }
    precedo_executor *executor;
    const precedo_executor_options options = {
        .name = "demo", .workers = 2, .urgent_workers = 1, .worker_nice = 5};
    check(precedo_executor_create(&options, &executor), "create");
    check(precedo_executor_start_timing(executor, &(precedo_timing_options){.trace_length = 100}), "timing");

    play(executor);

    check(precedo_executor_write_trace(executor, out), "write the trace");
    check(precedo_executor_destroy(executor), "destroy");
    return fclose(out) == 0;
}
