/* Seeded inputs, the same for every native contender. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *bench_array(size_t count, size_t size) {
    void *array = reallocarray(NULL, count, size);
    bench_require(array != NULL, "enough memory");
    explicit_bzero(array, count * size); /* a memset could be folded into a lazy calloc */
    return array;
}

void bench_reclaim_memory(size_t jobs) {
    const size_t bytes_each = 384; /* more than the hungriest peer needs */
    const size_t most = (size_t)1 << 30U;
    const size_t size = jobs < most / bytes_each ? jobs * bytes_each : most;
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    bench_require(memory != MAP_FAILED && munmap(memory, size) == 0, "enough memory");
}

size_t bench_random(size_t bound) {
    static unsigned short state[3] = {1, 2, 3};
    return (size_t)(erand48(state) * (double)bound);
}

int *bench_shuffled(size_t count) {
    int *numbers = bench_array(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        const size_t other = bench_random(i + 1);
        numbers[i] = numbers[other];
        numbers[other] = (int)i;
    }
    return numbers;
}

int *bench_priorities(size_t count) {
    if (bench_param_is("priorities", "distinct")) return bench_shuffled(count);
    int *priorities = bench_array(count, sizeof *priorities);
    if (bench_param_is("priorities", "rising")) {
        for (size_t i = 0; i < count; i++) priorities[i] = (int)i;
    } else if (bench_param_is("priorities", "falling")) {
        for (size_t i = 0; i < count; i++) priorities[i] = (int)(count - i);
    } else if (bench_param_is("priorities", "colliding")) {
        for (size_t i = 0; i < count; i++) priorities[i] = (int)(bench_random(100) << 16U);
    } else {
        const size_t levels = bench_param("priorities", 1);
        for (size_t i = 0; i < count; i++) priorities[i] = (int)bench_random(levels);
    }
    return priorities;
}
