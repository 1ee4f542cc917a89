// Qt's QThreadPool, with threads that never expire and one allocation for the runnable and its future.
#include "future.h"

#include <QRunnable>
#include <QThreadPool>

#include <memory>

struct pool {
    QThreadPool threads;
};

namespace {

struct Job final : QRunnable, pool_future {
    Job(pool_fn *body, void *arg, bool posted) : pool_future{body, arg, FUTURE_PENDING, 0, 0} {
        setAutoDelete(posted);
    }

    void run() override {
        future_run(this);
    }
};

} // namespace

pool *pool_create(unsigned workers) {
    auto *self = new pool;
    self->threads.setMaxThreadCount(static_cast<int>(workers));
    self->threads.setExpiryTimeout(-1);
    return self;
}

void pool_destroy(pool *self) {
    delete self;
}

pool_future *pool_submit(pool *self, int priority, pool_fn *run, void *arg) {
    auto *job = new Job(run, arg, false);
    self->threads.start(job, -priority);
    return job;
}

void pool_post(pool *self, int priority, pool_fn *run, void *arg) {
    self->threads.start(new Job(run, arg, true), -priority);
}

void *pool_finish(pool_future *future) {
    const std::unique_ptr<Job> job(static_cast<Job *>(future));
    return future_wait(job.get());
}

bool pool_cancel(pool *self, pool_future *future) {
    const std::unique_ptr<Job> job(static_cast<Job *>(future));
    return self->threads.tryTake(job.get());
}
