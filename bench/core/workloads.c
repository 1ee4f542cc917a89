/* The core workloads, for every native pool. java/Core.java mirrors them. */
#include "harness/harness.h"
#include "pools/jobs.h"

#include <pthread.h>
#include <stdlib.h>

#define WARM_UP (50 * BENCH_MS)
#define TIMED (250 * BENCH_MS)

/* Bursts take turns among this many lists of priorities, too many for a branch predictor to learn. */
enum {
    BURST_PATTERNS = 32
};

typedef struct submitter {
    pthread_t thread;
    pool *target;
    const int *priorities;
    size_t burst_size;
    int64_t until;
    size_t jobs_done; /* the thread's own until it is joined */
} submitter;

static void *submit_bursts(void *arg) {
    submitter *self = arg;
    const size_t size = self->burst_size;
    pool_future **futures = bench_array(size, sizeof(pool_future *));
    size_t bursts = 0;
    do {
        const int *priorities = &self->priorities[bursts++ % BURST_PATTERNS * size];
        for (size_t i = 0; i < size; i++) echo_submit(self->target, priorities[i], &futures[i]);
        echo_finish_all(futures, size);
    } while (bench_now() < self->until);
    self->jobs_done = bursts * size;
    free(futures);
    return NULL;
}

static size_t run_submitters(submitter model, int64_t duration) {
    const size_t count = bench_param("submitters", 1);
    submitter *submitters = bench_array(count, sizeof *submitters);
    model.until = bench_now() + duration;
    for (size_t i = 0; i < count; i++) {
        submitters[i] = model;
        bench_require(pthread_create(&submitters[i].thread, NULL, submit_bursts, &submitters[i]) == 0,
                      "a submitter thread");
    }
    size_t jobs = 0;
    for (size_t i = 0; i < count; i++) {
        pthread_join(submitters[i].thread, NULL);
        jobs += submitters[i].jobs_done;
    }
    free(submitters);
    return jobs;
}

/* Each submitter queues a burst of jobs, gets them all, and repeats. */
static void burst(void) {
    const size_t size = bench_param("jobs", 1000);
    int *priorities = bench_priorities(BURST_PATTERNS * size);
    const submitter model = {
        .target = pool_create(bench_workers()), .priorities = priorities, .burst_size = size};
    run_submitters(model, WARM_UP);
    const int64_t start = bench_now();
    bench_report_each(start, run_submitters(model, TIMED));
    pool_destroy(model.target);
    free(priorities);
}

/* A pool whose workers are held, and room for the jobs that will pile up behind them. */
typedef struct pile {
    pool *target;
    gate held;
    size_t count;
    int *priorities;
    pool_future **futures;
} pile;

static void pile_prepare(pile *self) {
    self->target = pool_create(bench_workers());
    self->count = bench_param("jobs", 1000000);
    self->priorities = bench_priorities(self->count);
    self->futures = bench_array(self->count, sizeof(pool_future *));
    gate_close(&self->held, self->target, bench_workers());
}

static void pile_fill(pile *self) {
    echo_submit_all(self->target, self->priorities, self->futures, self->count);
}

static void pile_drain(pile *self) {
    gate_open(&self->held);
    echo_finish_all(self->futures, self->count);
}

static void pile_destroy(pile *self) {
    pool_destroy(self->target);
    free(self->priorities);
    free(self->futures);
}

/* Queue every job while the workers are held, then let them go and get every result. */
static void backlog(void) {
    pile jobs;
    pile_prepare(&jobs);
    bench_reclaim_memory(jobs.count);
    const int64_t start = bench_now();
    pile_fill(&jobs);
    pile_drain(&jobs);
    bench_report_each(start, jobs.count);
    pile_destroy(&jobs);
}

/* The workers pass from one gate to another before the reading, so a pool that sorts its jobs lazily has had
 * to sort them. */
static void memory(void) {
    pile jobs;
    pile_prepare(&jobs);
    const double before = (double)bench_resident_bytes();
    pile_fill(&jobs);
    gate second;
    gate_queue(&second, jobs.target, bench_workers());
    gate_open(&jobs.held);
    gate_await(&second);
    bench_report("bytes", ((double)bench_resident_bytes() - before) / (double)jobs.count);
    gate_open(&second);
    echo_finish_all(jobs.futures, jobs.count);
    pile_destroy(&jobs);
}

/* Cancel every queued job, in random order. */
static void cancel(void) {
    pile jobs;
    pile_prepare(&jobs);
    int *order = bench_shuffled(jobs.count);
    int64_t start = bench_now();
    for (size_t i = 0; i < jobs.count; i++) {
        jobs.futures[order[i]] = pool_submit(jobs.target, jobs.priorities[i], bench_must_not_run, NULL);
        bench_keep_pace(start, i);
    }
    start = bench_now();
    for (size_t i = 0; i < jobs.count; i++) {
        bench_require(pool_cancel(jobs.target, jobs.futures[i]), "a queued job to be cancelled");
        bench_keep_pace(start, i);
    }
    bench_report_each(start, jobs.count);
    gate_open(&jobs.held);
    pile_destroy(&jobs);
    free(order);
}

static void submit_and_get(pool *target) {
    pool_future *future = NULL;
    echo_submit(target, 0, &future);
    echo_finish(&future);
}

static size_t round_trips_for(pool *target, int64_t duration) {
    size_t count = 0;
    for (const int64_t until = bench_now() + duration; bench_now() < until;)
        for (int i = 0; i < 64; i++, count++) submit_and_get(target);
    return count;
}

/* Submit one job and get it, back to back. */
static void round_trip(void) {
    pool *target = pool_create(bench_workers());
    round_trips_for(target, WARM_UP);
    const int64_t start = bench_now();
    bench_report_each(start, round_trips_for(target, TIMED));
    pool_destroy(target);
}

/* The same once a millisecond, so that the workers have gone to sleep each time. */
static void paced(void) {
    enum {
        JOBS = 400
    };
    int64_t waits[JOBS];
    pool *target = pool_create(bench_workers());
    round_trips_for(target, WARM_UP);
    const int64_t cpu_before = bench_process_cpu_time();
    for (size_t i = 0; i < JOBS; i++) {
        bench_sleep_until(bench_now() + BENCH_MS);
        const int64_t start = bench_now();
        submit_and_get(target);
        waits[i] = bench_now() - start;
    }
    bench_report("cpu", (double)(bench_process_cpu_time() - cpu_before) / JOBS / BENCH_US);
    bench_report_latency(waits, JOBS);
    pool_destroy(target);
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {
        {"burst", burst},   {"backlog", backlog},       {"memory", memory},
        {"cancel", cancel}, {"round-trip", round_trip}, {"paced", paced},
    };
    return bench_main(argc, argv, workloads, sizeof workloads / sizeof *workloads);
}
