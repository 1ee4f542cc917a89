/* Urgent jobs on a machine that is full of batch work. java/Urgent.java mirrors these. */
#include "server.h"

#include "harness/harness.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

/* Long enough for the workers to have spread over the CPUs. */
#define SETTLE (50 * BENCH_MS)

static void start_loaded(server *loaded) {
    server_start(loaded, relief_asked());
    server_queue_batch(loaded, (size_t)500 * bench_workers());
    bench_sleep_until(bench_now() + SETTLE);
}

static void stop_loaded(server *loaded) {
    server_drop_batch(loaded);
    server_stop(loaded);
}

/* Sleeps for the `gap_us` parameter on average. */
static void pause_at_random(void) {
    const size_t gap = bench_param("gap_us", 1500) * BENCH_US;
    bench_sleep_until(bench_now() + (int64_t)(gap / 2 + bench_random(gap)));
}

/* Turns the time of submission into the wait. */
static int note_start(void *arg, void **result) {
    int64_t *time = arg;
    *time = bench_now() - *time;
    return bench_echo(arg, result);
}

/* Jobs arrive whether or not the earlier ones have started, as users do. */
static void report_waits(const server *loaded) {
    const size_t count = bench_param("samples", 400);
    int64_t *waits = bench_array(count, sizeof *waits);
    pool_future **futures = bench_array(count, sizeof(pool_future *));
    for (size_t i = 0; i < count; i++) {
        pause_at_random();
        waits[i] = bench_now();
        futures[i] = server_submit_urgent(loaded, note_start, &waits[i]);
    }
    for (size_t i = 0; i < count; i++) bench_require(pool_finish(futures[i]) == &waits[i], "each job to run");
    bench_report_latency(waits, count);
    free(futures);
    free(waits);
}

/* From submit to start. */
static void wait_to_start(void) {
    server loaded;
    start_loaded(&loaded);
    report_waits(&loaded);
    stop_loaded(&loaded);
}

static int run_long_job(void *arg, void **result) {
    for (int64_t step = steps_per_job(); step > 0; step--) bench_step();
    return bench_echo(arg, result);
}

/* From submit to result, for an urgent job as long as a batch one, against its time alone on this thread. */
static void wait_for_result(void) {
    enum {
        ALONE = 5,
        LOADED = 11
    };
    int64_t times[LOADED];
    for (size_t i = 0; i < ALONE; i++) {
        const int64_t start = bench_now();
        run_long_job(NULL, &(void *){NULL});
        times[i] = bench_now() - start;
    }
    const double alone = bench_median(times, ALONE);
    server loaded;
    start_loaded(&loaded);
    for (size_t i = 0; i < LOADED; i++) {
        pause_at_random();
        const int64_t start = bench_now();
        bench_require(pool_finish(server_submit_urgent(&loaded, run_long_job, times)) == times, "a result");
        times[i] = bench_now() - start;
    }
    stop_loaded(&loaded);
    bench_report("percent", 100 * bench_median(times, LOADED) / alone);
}

/* Empty urgent jobs arrive throughout, so that the relief is really used. */
static int64_t time_batch(relief kind) {
    enum {
        JOBS_EACH = 8,
        ARRIVALS = 20
    };
    pool_future *urgent[ARRIVALS];
    server timed;
    server_start(&timed, kind);
    const int64_t start = bench_now();
    server_queue_batch(&timed, (size_t)JOBS_EACH * bench_workers());
    for (size_t i = 0; i < ARRIVALS; i++) {
        pause_at_random();
        urgent[i] = server_submit_urgent(&timed, bench_echo, urgent);
    }
    for (size_t i = 0; i < ARRIVALS; i++) bench_require(pool_finish(urgent[i]) == urgent, "each job to run");
    server_finish_batch(&timed);
    const int64_t spent = bench_now() - start;
    server_stop(&timed);
    return spent;
}

/* The time for a batch with the relief, against the same without it, turn about. */
static void batch_time(void) {
    enum {
        TURNS = 3
    };
    int64_t with[TURNS];
    int64_t without[TURNS];
    for (size_t i = 0; i < TURNS; i++) {
        without[i] = time_batch(RELIEF_NONE);
        with[i] = time_batch(relief_asked());
    }
    bench_report("percent", 100 * bench_median(with, TURNS) / bench_median(without, TURNS));
}

typedef struct churn {
    server base;
    atomic_bool stopping; /* relaxed: carries no data */
    sem_t stopped;        /* posted by each chain of tiny jobs as it ends */
} churn;

static bool is_stopping(churn *self) {
    return atomic_load_explicit(&self->stopping, memory_order_relaxed);
}

static int run_tiny_job(void *arg, void **result) {
    (void)result;
    churn *self = arg;
    if (is_stopping(self)) return sem_post(&self->stopped);
    pool_post(self->base.batch_pool, BATCH_PRIORITY, run_tiny_job, self);
    return 0;
}

static void *hog_cpu(void *self) {
    while (!is_stopping(self)) bench_step();
    return NULL;
}

/* The nice workers do nothing but queue and take tiny jobs, so they often lose the CPU with a lock in hand.
 * With `hogs=1`, a busy thread of normal priority for each CPU then keeps them from getting it back. */
static void wait_amid_churn(void) {
    const size_t chains = (size_t)16 * bench_workers();
    const size_t hog_count = bench_param("hogs", 0) * bench_workers();
    pthread_t *hogs = bench_array(hog_count + 1, sizeof *hogs);
    churn self = {.stopping = false};
    sem_init(&self.stopped, 0, 0);
    server_start(&self.base, relief_asked());
    for (size_t i = 0; i < chains; i++) pool_post(self.base.batch_pool, BATCH_PRIORITY, run_tiny_job, &self);
    for (size_t i = 0; i < hog_count; i++)
        bench_require(pthread_create(&hogs[i], NULL, hog_cpu, &self) == 0, "a thread");
    bench_sleep_until(bench_now() + SETTLE);
    report_waits(&self.base);
    atomic_store_explicit(&self.stopping, true, memory_order_relaxed);
    for (size_t i = 0; i < hog_count; i++) pthread_join(hogs[i], NULL);
    for (size_t i = 0; i < chains; i++) sem_wait(&self.stopped);
    server_stop(&self.base);
    free(hogs);
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {
        {"start", wait_to_start},
        {"result", wait_for_result},
        {"batch", batch_time},
        {"churn", wait_amid_churn},
    };
    bench_calibrate();
    return bench_main(argc, argv, workloads, sizeof workloads / sizeof *workloads);
}
