/* Ways of using a pool that the core workloads leave out. java/Shapes.java mirrors these. */
#include "harness/harness.h"
#include "pools/jobs.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Jobs with no future, which count themselves off. One to a process, so that a job's argument is free. */
static struct {
    pool *target;
    size_t total;
    int64_t start;
    sem_t all_ran;
} posted;

/* On a cache line of its own. Relaxed: all_ran orders what follows. */
static struct { _Alignas(64) atomic_size_t jobs; } counted;

static void begin_posting(size_t total) {
    posted.target = pool_create(bench_workers());
    posted.total = total;
    sem_init(&posted.all_ran, 0, 0);
    bench_reclaim_memory(total);
    posted.start = bench_now();
}

static void end_posting(void) {
    sem_wait(&posted.all_ran);
    bench_report_each(posted.start, posted.total);
    pool_destroy(posted.target);
}

static int count_off(void *arg, void **result) {
    (void)arg;
    (void)result;
    const size_t ran = atomic_fetch_add_explicit(&counted.jobs, 1, memory_order_relaxed) + 1;
    bench_keep_pace(posted.start, ran);
    return ran == posted.total ? sem_post(&posted.all_ran) : 0;
}

/* One thread posts while the workers run. */
static void stream(void) {
    const size_t count = bench_param("jobs", 500000);
    int *priorities = bench_priorities(count);
    begin_posting(count);
    for (size_t i = 0; i < count; i++) pool_post(posted.target, priorities[i], count_off, NULL);
    end_posting();
    free(priorities);
}

/* The argument is the height, and also the priority: so the tree is walked depth first. */
static int branch(void *arg, void **result) {
    const int height = (int)(intptr_t)arg;
    for (int child = 0; height > 0 && child < 2; child++)
        pool_post(posted.target, height - 1, branch, (void *)(intptr_t)(height - 1));
    return count_off(arg, result);
}

/* Each job submits two more. */
static void tree(void) {
    const size_t height = bench_param("height", 18);
    begin_posting(((size_t)2 << height) - 1);
    pool_post(posted.target, 0, branch, (void *)height);
    end_posting();
}

static int pass_on(void *arg, void **result) {
    const size_t left = (size_t)arg;
    if (left > 0) pool_post(posted.target, 0, pass_on, (void *)(left - 1));
    return count_off(arg, result);
}

/* Each job submits the next, so there is never work for a second worker. */
static void relay(void) {
    const size_t count = bench_param("jobs", 200000);
    begin_posting(count);
    pool_post(posted.target, 0, pass_on, (void *)(count - 1));
    end_posting();
}

/* Bursts dealt out among many pools. */
static void many_pools(void) {
    const size_t pool_count = bench_param("pools", 32);
    const size_t size = 100 * pool_count;
    pool **pools = bench_array(pool_count, sizeof(pool *));
    pool_future **futures = bench_array(size, sizeof(pool_future *));
    int *priorities = bench_priorities(size);
    for (size_t i = 0; i < pool_count; i++) pools[i] = pool_create(bench_workers());
    size_t jobs = 0;
    const int64_t start = bench_now();
    for (; bench_now() < start + 300 * BENCH_MS; jobs += size) {
        for (size_t i = 0; i < size; i++) echo_submit(pools[i % pool_count], priorities[i], &futures[i]);
        echo_finish_all(futures, size);
    }
    bench_report_each(start, jobs);
    for (size_t i = 0; i < pool_count; i++) pool_destroy(pools[i]);
    free(priorities);
    free(futures);
    free(pools);
}

/* Create a pool, run one job, destroy it. */
static void life_cycle(void) {
    size_t lives = 0;
    const int64_t start = bench_now();
    for (; bench_now() < start + 200 * BENCH_MS; lives++) {
        pool *brief = pool_create(bench_workers());
        pool_future *future = NULL;
        echo_submit(brief, 0, &future);
        echo_finish(&future);
        pool_destroy(brief);
    }
    bench_report_each(start, lives);
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {
        {"stream", stream}, {"tree", tree}, {"relay", relay}, {"pools", many_pools}, {"life", life_cycle},
    };
    return bench_main(argc, argv, workloads, sizeof workloads / sizeof *workloads);
}
