/* New weather arrives and a farm service must simulate all its fields again. Meanwhile users ask for runs of
 * their own. How long do they wait?
 *
 * With --trace FILE it plays one short scene instead, and writes its trace. */
#include <precedo/precedo.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "check.h"
#include "demo_scene.h"
#include "model/soil_water.h"

enum {
    WORKERS = 2, /* Fixed, so that a queue forms on any machine. */
    FIELDS = 1000,
    USERS = 15,
    RUNS = FIELDS + USERS,
    YEARS = 150,
    WEATHER_SEED = 2024,
    BAR_WIDTH = 40,
};

typedef struct strategy {
    const char *name;
    int user_priority;
    precedo_executor_options options;
} strategy;

/* One run of the model. Its job may touch it from submission until the executor is idle. */
typedef struct request {
    soil_run run;
    double submitted_ms;
    double started_ms;
    atomic_int *finished;
} request;

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void show_progress(const char *label, int done) {
    if (!isatty(STDOUT_FILENO)) return;
    printf("\r%-16s [", label);
    for (int i = 0; i < BAR_WIDTH; i++) putchar(i < done * BAR_WIDTH / RUNS ? '#' : '.');
    printf("] %d/%d", done, RUNS);
    fflush(stdout);
}

static void clear_progress(void) {
    if (isatty(STDOUT_FILENO)) printf("\r\033[K");
}

static int simulate(void *arg, void **result) {
    request *work = arg;
    work->started_ms = now_ms();
    soil_run_for_years(&work->run, YEARS, NULL, NULL);
    *result = &work->run;
    atomic_fetch_add(work->finished, 1);
    return 0;
}

static void submit(precedo_executor *executor, int priority, request *work) {
    work->submitted_ms = now_ms();
    check(precedo_submit(executor, priority, simulate, work, NULL), "submit");
}

/* Queues every field, then lets the users arrive at even steps of the update's progress. */
static void run_update(const strategy *plan, request requests[RUNS]) {
    atomic_int finished = 0;
    for (uint32_t i = 0; i < RUNS; i++)
        requests[i] = (request){.run = soil_run_start(i, WEATHER_SEED), .finished = &finished};

    precedo_executor *executor;
    check(precedo_executor_create(&plan->options, &executor), "create");
    for (int i = 0; i < FIELDS; i++) submit(executor, PRECEDO_BATCH, &requests[i]);

    int arrived = 0;
    precedo_status status = PRECEDO_TIMEOUT;
    while (status == PRECEDO_TIMEOUT || arrived < USERS) {
        int done = atomic_load(&finished);
        if (arrived < USERS && done >= (arrived + 1) * FIELDS / (USERS + 1))
            submit(executor, plan->user_priority, &requests[FIELDS + arrived++]);
        show_progress(plan->name, done);
        status = precedo_executor_wait_idle(executor, PRECEDO_MS(10));
        if (status != PRECEDO_TIMEOUT) check(status, "wait for idle");
    }
    clear_progress();
    check(precedo_executor_destroy(executor), "destroy");
}

static void run_serially(soil_run runs[RUNS]) {
    for (int i = 0; i < RUNS; i++) {
        runs[i] = soil_run_start((uint32_t)i, WEATHER_SEED);
        soil_run_for_years(&runs[i], YEARS, NULL, NULL);
        show_progress("serial run", i + 1);
    }
    clear_progress();
}

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void print_row(const char *name, const request users[USERS], double update_ms) {
    double waits[USERS];
    for (int i = 0; i < USERS; i++) waits[i] = users[i].started_ms - users[i].submitted_ms;
    qsort(waits, USERS, sizeof *waits, compare_doubles);
    printf("%-16s %11.3f ms %11.3f ms %11.0f ms\n", name, waits[USERS / 2], waits[USERS - 1], update_ms);
}

static bool compare_strategies(void) {
    static const strategy strategies[] = {
        {"no priorities", PRECEDO_BATCH, {.workers = WORKERS}},
        {"priorities", PRECEDO_INTERACTIVE, {.workers = WORKERS}},
        {"urgent workers", PRECEDO_INTERACTIVE, {.workers = WORKERS, .urgent_workers = 1, .worker_nice = 5}},
    };
    static soil_run expected[RUNS];
    static request requests[RUNS];

    printf("New weather: %d fields, %d years of daily soil water each, on %d workers.\n", FIELDS, YEARS,
           WORKERS);
    printf("Meanwhile %d users each ask for one run, and wait for it to start.\n\n", USERS);
    run_serially(expected);

    int wrong = 0;
    printf("%-16s %14s %14s %14s\n", "", "median wait", "longest wait", "whole update");
    for (size_t i = 0; i < sizeof strategies / sizeof *strategies; i++) {
        double start_ms = now_ms();
        run_update(&strategies[i], requests);
        print_row(strategies[i].name, &requests[FIELDS], now_ms() - start_ms);
        for (int run = 0; run < RUNS; run++)
            wrong += soil_run_equal(&requests[run].run, &expected[run]) ? 0 : 1;
    }

    soil_balance year = soil_run_yearly_mean(&expected[0]);
    printf("\nField 0 gets %.0f mm of rain a year, drains %.0f mm and is short of water on %.0f days.\n",
           year.rain, year.drainage, year.stress_days);
    if (wrong == 0)
        printf("Every result equals that of a serial run.\n");
    else
        printf("%d results differ from those of a serial run.\n", wrong);
    return wrong == 0;
}

static bool still_wanted(void *context, double progress) {
    (void)context;
    (void)progress;
    return !precedo_stop_requested();
}

static int simulate_a_billion_years(void *run, void **result) {
    soil_run_for_years(run, 1000000000, still_wanted, NULL);
    *result = run;
    return 0;
}

static bool time_out_and_cancel(void) {
    precedo_executor *executor;
    check(precedo_executor_create(&(precedo_executor_options){.workers = 1}, &executor), "create");

    printf("\nA user asks for a billion years, and will wait 100 ms.\n");
    soil_run run = soil_run_start(0, WEATHER_SEED);
    precedo_future *future;
    check(precedo_submit(executor, PRECEDO_INTERACTIVE, simulate_a_billion_years, &run, &future), "submit");

    double start_ms = now_ms();
    precedo_status waited = precedo_future_get_for(future, PRECEDO_MS(100), NULL);
    double timed_out_ms = now_ms();
    precedo_status ended = precedo_future_cancel_and_wait(future, NULL);
    double ended_ms = now_ms();
    printf("  timed get: %s, after %.1f ms\n", precedo_status_string(waited), timed_out_ms - start_ms);
    printf("  cancel:    %s, %.3f ms later, in year %lld\n", precedo_status_string(ended),
           ended_ms - timed_out_ms, (long long)run.years);

    precedo_future_release(future);
    check(precedo_executor_destroy(executor), "destroy");
    return waited == PRECEDO_TIMEOUT && ended == PRECEDO_CANCELLED;
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "--trace") == 0)
        return trace_scene(argv[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (argc != 1) {
        fputs("usage: demo [--trace FILE]\n", stderr);
        return EXIT_FAILURE;
    }
    return compare_strategies() && time_out_and_cancel() ? EXIT_SUCCESS : EXIT_FAILURE;
}
