/* What a careful programmer writes in an afternoon: a binary heap under a mutex. Keys sit in the heap's
 * array, and a submit signals only when a worker sleeps, after unlocking. */
#include "future.h"

#include "harness/harness.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct entry {
    int priority;
    uint64_t sequence;
    pool_future *future;
} entry;

struct pool {
    pthread_t *threads;
    unsigned workers;
    pthread_cond_t work;
    pthread_mutex_t lock; /* guards all below */
    entry *heap;
    size_t count;
    size_t capacity;
    uint64_t sequence;
    unsigned sleepers;
    bool stopping;
};

static bool precedes(const entry *a, const entry *b) {
    return a->priority != b->priority ? a->priority < b->priority : a->sequence < b->sequence;
}

static void push(pool *self, entry added) {
    if (self->count == self->capacity) {
        self->capacity = 2 * self->capacity + 64;
        entry *grown = reallocarray(self->heap, self->capacity, sizeof *grown);
        bench_require(grown != NULL, "enough memory");
        self->heap = grown;
    }
    size_t hole = self->count++;
    for (; hole > 0 && precedes(&added, &self->heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        self->heap[hole] = self->heap[(hole - 1) / 2];
    self->heap[hole] = added;
}

static pool_future *pop(pool *self) {
    entry *heap = self->heap;
    pool_future *first = heap[0].future;
    const entry last = heap[--self->count];
    size_t hole = 0;
    for (size_t child = 1; child < self->count; hole = child, child = 2 * child + 1) {
        if (child + 1 < self->count && precedes(&heap[child + 1], &heap[child])) child++;
        if (!precedes(&heap[child], &last)) break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return first;
}

static pool_future *take(pool *self) {
    pthread_mutex_lock(&self->lock);
    while (self->count == 0 && !self->stopping) {
        self->sleepers++;
        pthread_cond_wait(&self->work, &self->lock);
        self->sleepers--;
    }
    pool_future *future = self->count > 0 ? pop(self) : NULL;
    pthread_mutex_unlock(&self->lock);
    return future;
}

static void *work(void *self) {
    for (pool_future *future = take(self); future; future = take(self)) future_run(future);
    return NULL;
}

pool *pool_create(unsigned workers) {
    pool *self = bench_array(1, sizeof *self);
    self->threads = bench_array(workers, sizeof *self->threads);
    self->workers = workers;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->work, NULL);
    for (unsigned i = 0; i < workers; i++)
        bench_require(pthread_create(&self->threads[i], NULL, work, self) == 0, "a worker thread");
    return self;
}

void pool_destroy(pool *self) {
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    pthread_mutex_unlock(&self->lock);
    pthread_cond_broadcast(&self->work);
    for (unsigned i = 0; i < self->workers; i++) pthread_join(self->threads[i], NULL);
    free(self->heap);
    free(self->threads);
    free(self);
}

void pool_enqueue(pool *self, pool_future *future) {
    pthread_mutex_lock(&self->lock);
    push(self, (entry){future->priority, self->sequence++, future});
    const bool wake = self->sleepers > 0;
    pthread_mutex_unlock(&self->lock);
    if (wake) pthread_cond_signal(&self->work);
}

bool pool_cancel(pool *self, pool_future *future) {
    (void)self;
    (void)future;
    bench_not_offered();
}
