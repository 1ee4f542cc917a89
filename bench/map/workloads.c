/* Parallel loops. Each figure is the median of several loops, run back to back. */
#include "loop.h"

#include "harness/harness.h"

enum {
    MOST_LOOPS = 1001
};

static void visit(void *visits, size_t index) {
    ((unsigned char *)visits)[index]++;
}

static int visit_with_code(void *visits, size_t index) {
    visit(visits, index);
    return 0;
}

/* The timed bodies leave no trace, so this stands in for them. It also starts the threads. */
static void start_and_check(size_t count) {
    unsigned char *visits = bench_array(count, 1);
    loop_start(bench_workers());
    loop_run(count, (loop_body){visit_with_code, visit, visits});
    for (size_t i = 0; i < count; i++) bench_require(visits[i] == 1, "each item to run once");
}

static double median_time(size_t loops, size_t count, loop_body body) {
    static int64_t times[MOST_LOOPS];
    start_and_check(count);
    for (size_t i = 0; i < loops; i++) {
        const int64_t start = bench_now();
        loop_run(count, body);
        times[i] = bench_now() - start;
    }
    return bench_median(times, loops);
}

static void nothing(void *context, size_t index) {
    (void)context;
    (void)index;
}

static int nothing_with_code(void *context, size_t index) {
    nothing(context, index);
    return 0;
}

static void empty(void) {
    const size_t count = bench_param("items", 1000000);
    const loop_body body = {nothing_with_code, nothing, NULL};
    bench_report("ns", median_time(count < 100000 ? MOST_LOOPS : 201, count, body) / (double)count);
}

/* Each turn needs the one before. */
static void churn(void *turns, size_t index) {
    uint64_t value = index;
    for (unsigned left = ((const uint16_t *)turns)[index]; left > 0; left--) value = value * value + 1;
    const volatile uint64_t kept = value;
    (void)kept;
}

static int churn_with_code(void *turns, size_t index) {
    churn(turns, index);
    return 0;
}

/* Costs are random, below a ceiling that rises along the loop, so that equal shares of items would not do. */
static void uneven(void) {
    const size_t count = bench_param("items", 1000000);
    uint16_t *turns = bench_array(count, sizeof *turns);
    for (size_t i = 0; i < count; i++) turns[i] = (uint16_t)bench_random(80 + 240 * i / count);
    bench_report("ns", median_time(9, count, (loop_body){churn_with_code, churn, turns}) / (double)count);
}

static void take_steps(void *steps, size_t index) {
    for (size_t left = ((const size_t *)steps)[index]; left > 0; left--) bench_step();
}

static int take_steps_with_code(void *steps, size_t index) {
    take_steps(steps, index);
    return 0;
}

/* The ideal is the time on one thread, divided evenly among the workers. */
static void slow(void) {
    const size_t count = 100;
    size_t *steps = bench_array(count, sizeof *steps);
    for (size_t i = 0; i < count; i++)
        steps[i] = (size_t)(BENCH_MS / BENCH_STEP) * (1 + bench_random(10 + 19 * i / count));
    bench_calibrate();
    const int64_t start = bench_now();
    for (size_t i = 0; i < count; i++) take_steps(steps, i);
    const double ideal = (double)(bench_now() - start) / bench_workers();
    bench_report("percent",
                 100 * median_time(1, count, (loop_body){take_steps_with_code, take_steps, steps}) / ideal);
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {{"empty", empty}, {"uneven", uneven}, {"slow", slow}};
    return bench_main(argc, argv, workloads, sizeof workloads / sizeof *workloads);
}
