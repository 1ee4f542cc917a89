// oneTBB's own pattern for prioritised work: each submit pushes on a concurrent_priority_queue and enqueues
// one task in an arena, and that task runs whichever job is then the most urgent.
#include "future.h"

#include "harness/harness.h"

#include <oneapi/tbb/concurrent_priority_queue.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <memory>

namespace {

struct Entry {
    int priority;
    uint64_t sequence;
    pool_future *future;
};

// The queue pops its greatest entry.
bool operator<(const Entry &a, const Entry &b) {
    return a.priority != b.priority ? a.priority > b.priority : a.sequence > b.sequence;
}

// TBB's workers belong to the process, and by default it starts one fewer than there are cores.
void allow_more_workers(int count) {
    static int threads = 1;
    static std::unique_ptr<tbb::global_control> limit;
    threads += count;
    limit = std::make_unique<tbb::global_control>(tbb::global_control::max_allowed_parallelism, threads);
}

} // namespace

struct pool {
    tbb::task_arena arena;
    tbb::concurrent_priority_queue<Entry> queue;
    std::atomic<uint64_t> sequence{0};
};

pool *pool_create(unsigned workers) {
    allow_more_workers(static_cast<int>(workers));
    auto *self = new pool;
    self->arena.initialize(static_cast<int>(workers), 0);
    return self;
}

void pool_destroy(pool *self) {
    const int workers = self->arena.max_concurrency();
    delete self;
    allow_more_workers(-workers);
}

void pool_enqueue(pool *self, pool_future *future) {
    // Relaxed: the number only has to be unique and rising.
    self->queue.push({future->priority, self->sequence.fetch_add(1, std::memory_order_relaxed), future});
    self->arena.enqueue([self] {
        Entry first{};
        bench_require(self->queue.try_pop(first), "a job for each task");
        future_run(first.future);
    });
}

bool pool_cancel(pool * /*self*/, pool_future * /*future*/) {
    bench_not_offered();
}
