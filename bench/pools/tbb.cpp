// oneTBB's own pattern for prioritised work: each submit pushes on a concurrent_priority_queue and enqueues
// one task in an arena, and that task runs whichever job is then the most urgent.
#include "future.h"

#include "harness/harness.h"

#include <oneapi/tbb/concurrent_priority_queue.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>

namespace {

struct Entry {
    int priority;
    uint64_t sequence;
    pool_future *future;

    // The queue pops its greatest entry.
    bool operator<(const Entry &other) const {
        return priority != other.priority ? priority > other.priority : sequence > other.sequence;
    }
};

// By default TBB keeps a core for the main thread and so runs one worker too few, for the whole process.
void allow_workers(unsigned workers) {
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, workers + 1);
}

} // namespace

struct pool {
    tbb::task_arena arena;
    tbb::concurrent_priority_queue<Entry> queue;
    std::atomic<uint64_t> sequence{0};
};

pool *pool_create(unsigned workers) {
    allow_workers(workers);
    auto *self = new pool;
    self->arena.initialize(static_cast<int>(workers), 0);
    return self;
}

void pool_destroy(pool *self) {
    delete self;
}

pool_future *pool_submit(pool *self, int priority, pool_fn *run, void *arg) {
    pool_future *future = future_create(priority, run, arg);
    // Relaxed: the number only has to be unique and rising.
    self->queue.push({priority, self->sequence.fetch_add(1, std::memory_order_relaxed), future});
    self->arena.enqueue([self] {
        Entry first{};
        bench_require(self->queue.try_pop(first), "a job for each task");
        future_run(first.future);
    });
    return future;
}

void *pool_finish(pool_future *future) {
    return future_finish(future);
}

bool pool_cancel(pool *, pool_future *) {
    bench_not_offered();
}
