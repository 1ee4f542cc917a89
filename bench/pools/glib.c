/* GLib's GThreadPool, with exclusive threads and a sort function. */
#include "future.h"

#include "harness/harness.h"

#include <glib.h>
#include <stdatomic.h>
#include <stdlib.h>

struct pool {
    GThreadPool *threads;
    _Atomic uint64_t sequence;
};

static void run_job(gpointer future, gpointer unused) {
    (void)unused;
    future_run(future);
}

static gint compare_jobs(gconstpointer left, gconstpointer right, gpointer unused) {
    (void)unused;
    const pool_future *a = left;
    const pool_future *b = right;
    if (a->priority != b->priority) return a->priority < b->priority ? -1 : 1;
    return a->sequence < b->sequence ? -1 : 1;
}

pool *pool_create(unsigned workers) {
    pool *self = bench_array(1, sizeof *self);
    self->threads = g_thread_pool_new(run_job, NULL, (gint)workers, TRUE, NULL);
    bench_require(self->threads != NULL, "a GThreadPool");
    g_thread_pool_set_sort_function(self->threads, compare_jobs, NULL);
    return self;
}

void pool_destroy(pool *self) {
    g_thread_pool_free(self->threads, FALSE, TRUE);
    free(self);
}

void pool_enqueue(pool *self, pool_future *future) {
    /* Relaxed: the number only has to be unique and rising. */
    future->sequence = atomic_fetch_add_explicit(&self->sequence, 1, memory_order_relaxed);
    bench_require(g_thread_pool_push(self->threads, future, NULL), "GLib to accept a job");
}

bool pool_cancel(pool *self, pool_future *future) {
    (void)self;
    (void)future;
    bench_not_offered();
}
