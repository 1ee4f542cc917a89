#include "cluster/watchlist.h"

#include <errno.h>
#include <stdlib.h>

#include "os/bell.h"

#define SMALL_TABLE 1024
#define NO_VERSION (-1)

/* ---- Who is ending futures ---- */

/* The lists whose futures this thread is ending. One list's callback may cancel another's future. */
static _Thread_local const struct delivery {
    const struct watchlist *watchlist;
    const struct delivery *outer;
} * deliveries;

void watchlist_deliver_here(const struct watchlist *watchlist) {
    static _Thread_local struct delivery for_life;
    for_life.watchlist = watchlist;
    deliveries = &for_life;
}

bool watchlist_is_delivered_here(const struct watchlist *watchlist) {
    const struct delivery *delivery = deliveries;
    while (delivery && delivery->watchlist != watchlist) delivery = delivery->outer;
    return delivery != NULL;
}

static void begin_visit(struct watchlist *watchlist, struct delivery *visit) {
    *visit = (struct delivery){watchlist, deliveries};
    deliveries = visit;
    pthread_mutex_lock(&watchlist->lock);
    watchlist->visitors++;
    pthread_mutex_unlock(&watchlist->lock);
}

static void end_visit(struct watchlist *watchlist, const struct delivery *visit) {
    deliveries = visit->outer;
    pthread_mutex_lock(&watchlist->lock);
    if (--watchlist->visitors == 0) pthread_cond_signal(&watchlist->deserted);
    pthread_mutex_unlock(&watchlist->lock);
}

static void await_visitors(struct watchlist *watchlist) {
    pthread_mutex_lock(&watchlist->lock);
    while (watchlist->visitors > 0) pthread_cond_wait(&watchlist->deserted, &watchlist->lock);
    pthread_mutex_unlock(&watchlist->lock);
}

/* ---- The table ---- */

/* Stamps count up from a random start, and the table uses the low bits. */
static unsigned long hash_stamp(const void *stamp, unsigned long seed) {
    const uint64_t hash = (*(const uint64_t *)stamp ^ seed) * UINT64_C(0x9e3779b97f4a7c15);
    return (unsigned long)(hash ^ hash >> 32);
}

static bool same_stamp(const void *left, const void *right) {
    return *(const uint64_t *)left == *(const uint64_t *)right;
}

/* There are no readers outside the lock to defer for. */
static void free_table(void *table, size_t size, bool defer) {
    (void)size;
    (void)defer;
    free(table);
}

static struct ck_malloc table_memory = {.malloc = malloc, .free = free_table};

/* The rest of this part runs locked. */

static struct remote *look_up(struct watchlist *watchlist, uint64_t stamp) {
    uint64_t *const key = ck_hs_get(&watchlist->by_stamp, hash_stamp(&stamp, 0), &stamp);
    return key ? CONTAINER_OF(key, struct remote, identity.stamp) : NULL;
}

static void set_timed(struct remote *remote, bool timed) {
    struct watchlist *const watchlist = remote->watchlist;
    if (timed && !watchlist->timers_changed) bell_ring(watchlist->bell);
    watchlist->timers_changed |= timed;
    watchlist->timed = watchlist->timed + timed - remote->timed;
    remote->timed = timed;
}

static void set_standing(struct remote *remote, bool stored, bool doubted) {
    struct watchlist *const watchlist = remote->watchlist;
    const bool was_due = remote->stored && remote->doubted;
    const bool is_due = stored && doubted && remote->promise;
    if (is_due && !watchlist->doubted) bell_ring(watchlist->bell);
    if (is_due && !was_due) ring_append(&watchlist->doubted, &remote->link);
    if (was_due && !is_due) ring_remove(&watchlist->doubted, &remote->link);
    remote->stored = stored;
    remote->doubted = doubted && remote->promise;
}

/* Returns the promise, for the caller to complete and release once it has unlocked; NULL if it is off
 * already. */
static precedo_promise *strike_off(struct remote *remote) {
    struct watchlist *const watchlist = remote->watchlist;
    precedo_promise *const promise = remote->promise;
    if (!promise) return NULL;
    remote->promise = NULL;
    set_standing(remote, remote->stored, false);
    set_timed(remote, false);

    watchlist->grown |= ck_hs_count(&watchlist->by_stamp) > SMALL_TABLE / 2;
    const uint64_t *const stamp = &remote->identity.stamp;
    ck_hs_remove(&watchlist->by_stamp, hash_stamp(stamp, 0), stamp);
    if (watchlist->grown && ck_hs_count(&watchlist->by_stamp) == 0)
        watchlist->grown = !ck_hs_reset_size(&watchlist->by_stamp, SMALL_TABLE);
    return promise;
}

/* ---- Lifetimes ---- */

struct watchlist *watchlist_create(struct server *server) {
    struct watchlist *const watchlist = malloc(sizeof *watchlist);
    if (!watchlist) return NULL;
    *watchlist = (struct watchlist){.bell = bell_open(),
                                    .references = {1},
                                    .lock = PTHREAD_MUTEX_INITIALIZER,
                                    .deserted = PTHREAD_COND_INITIALIZER};
    if (watchlist->bell >= 0 && make_name(watchlist->name) &&
        ck_hs_init(&watchlist->by_stamp, CK_HS_MODE_SPMC | CK_HS_MODE_OBJECT | CK_HS_MODE_DELETE, hash_stamp,
                   same_stamp, &table_memory, SMALL_TABLE, 0)) {
        watchlist->server = server_retain(server);
        return watchlist;
    }
    if (watchlist->bell >= 0) bell_close(watchlist->bell);
    free(watchlist);
    return NULL;
}

static void watchlist_release(struct watchlist *watchlist) {
    if (u32_add(&watchlist->references, (uint32_t)-1, ACQ_REL) != 1) return;
    ck_hs_destroy(&watchlist->by_stamp);
    bell_close(watchlist->bell);
    server_release(watchlist->server);
    free(watchlist);
}

/* An early visitor's callback may still add a future, and a late one's still looks at the cluster. */
void watchlist_close(struct watchlist *watchlist) {
    await_visitors(watchlist);
    watchlist_doubt_all(watchlist);
    struct delivery visit;
    begin_visit(watchlist, &visit);
    for (;;) {
        pthread_mutex_lock(&watchlist->lock);
        struct link *const first = watchlist->doubted;
        precedo_promise *const promise = first ? strike_off(CONTAINER_OF(first, struct remote, link)) : NULL;
        pthread_mutex_unlock(&watchlist->lock);
        if (!promise) break;
        precedo_promise_release(promise);
    }
    end_visit(watchlist, &visit);
    await_visitors(watchlist);
    watchlist_release(watchlist);
}

static struct remote *remote_create(struct watchlist *watchlist, struct identity identity,
                                    precedo_promise_options options) {
    const struct span id = identity.id;
    struct remote *const remote = options.context = malloc(sizeof *remote + id.size + 1);
    if (!remote) return NULL;
    *remote = (struct remote){.watchlist = watchlist, .version = NO_VERSION, .unsettled = 1};
    remote->identity =
        (struct identity){{memcpy(remote->id_text, id.data, id.size), id.size}, identity.stamp};
    remote->id_text[id.size] = '\0';
    if (precedo_promise_create(&options, &remote->promise, &remote->future) != PRECEDO_OK) {
        free(remote);
        return NULL;
    }
    u32_add(&watchlist->references, 1, RELAXED); /* The cluster's reference keeps it alive. */
    return remote;
}

void watchlist_drop_remote(void *remote) {
    watchlist_release(((struct remote *)remote)->watchlist);
    free(remote);
}

struct remote *watchlist_enter(struct watchlist *watchlist, struct identity identity,
                               precedo_promise_options options) {
    struct remote *const made = remote_create(watchlist, identity, options);
    if (!made) return NULL;
    pthread_mutex_lock(&watchlist->lock);
    const bool is_new =
        ck_hs_put(&watchlist->by_stamp, hash_stamp(&identity.stamp, 0), &made->identity.stamp);
    struct remote *const known = is_new ? NULL : look_up(watchlist, identity.stamp);
    if (known) {
        known->unsettled++;
        precedo_future_retain(known->future);
    }
    pthread_mutex_unlock(&watchlist->lock);
    if (is_new) return made;

    precedo_promise_release(made->promise);
    precedo_future_release(made->future);
    return known;
}

precedo_future *watchlist_settle(struct remote *remote, enum settlement settlement) {
    pthread_mutex_lock(&remote->watchlist->lock);
    set_standing(remote, remote->stored || settlement != NOT_STORED,
                 remote->doubted || settlement == STORED_UNSEEN);
    precedo_promise *const unwanted = --remote->unsettled == 0 && !remote->stored ? strike_off(remote) : NULL;
    pthread_mutex_unlock(&remote->watchlist->lock);
    if (settlement != NOT_STORED) return remote->future;
    precedo_promise_release(unwanted);
    precedo_future_release(remote->future);
    return NULL;
}

/* ---- News ---- */

/* Locked. Notices come over several connections, so a later one may have overtaken this. */
static void show(struct remote *remote, const struct notice *notice) {
    if (notice->phase == PHASE_ENDED_AT_LENGTH) set_standing(remote, true, true);
    if (notice->phase < PHASE_ENDED && notice->version <= remote->version) return;
    remote->version = notice->version;
    remote->stopping |= notice->phase == PHASE_STOPPING;
    set_timed(remote, notice->timed);
    precedo_promise_set_running(remote->promise, notice->phase >= PHASE_RUNNING && notice->attempts > 0,
                                notice->attempts);
    precedo_promise_set_progress(remote->promise, notice->progress);
    precedo_promise_set_priority(remote->promise, notice->priority);
}

static void complete(precedo_promise *promise, const struct notice *notice) {
    const struct ending ending = read_ending(notice->ending);
    precedo_bytes *const output =
        ending.has_output ? precedo_bytes_create(ending.output.data, ending.output.size) : NULL;
    char *const message = ending.message.size > 0 ? strndup(ending.message.data, ending.message.size) : NULL;
    if (ending.has_output && !output && notice->status == PRECEDO_OK)
        precedo_promise_fail(promise, ENOMEM,
                             "the job succeeded, but there is no memory here for its output");
    else
        precedo_promise_complete(promise, notice->status, ending.code, message, output);
    free(message);
    precedo_promise_release(promise);
}

bool watchlist_apply(struct watchlist *watchlist, const struct notice *notice) {
    pthread_mutex_lock(&watchlist->lock);
    struct remote *const remote = look_up(watchlist, notice->stamp);
    if (remote) show(remote, notice);
    precedo_promise *const ended = remote && notice->phase == PHASE_ENDED ? strike_off(remote) : NULL;
    pthread_mutex_unlock(&watchlist->lock);
    if (ended) complete(ended, notice);
    return remote != NULL;
}

void watchlist_apply_to(struct remote *remote, const struct notice *notice) {
    struct delivery visit;
    begin_visit(remote->watchlist, &visit);
    const bool listed = watchlist_apply(remote->watchlist, notice);
    end_visit(remote->watchlist, &visit);
    if (listed || notice->phase != PHASE_ENDED) return;
    /* Another thread has struck it off, and is about to complete it. */
    precedo_future_get_for(remote->future, server_endpoint(remote->watchlist->server)->timeout, NULL);
}

void watchlist_lose(struct remote *remote, int code, const char *why) {
    pthread_mutex_lock(&remote->watchlist->lock);
    const bool cancelled = remote->stopping;
    precedo_promise *const promise = strike_off(remote);
    pthread_mutex_unlock(&remote->watchlist->lock);
    if (promise && !cancelled) precedo_promise_fail(promise, code, "%s", why);
    precedo_promise_release(promise);
}

/* ---- The listener's chores ---- */

void watchlist_doubt(struct remote *remote) {
    pthread_mutex_lock(&remote->watchlist->lock);
    set_standing(remote, remote->stored, true);
    pthread_mutex_unlock(&remote->watchlist->lock);
}

void watchlist_doubt_all(struct watchlist *watchlist) {
    pthread_mutex_lock(&watchlist->lock);
    ck_hs_iterator_t iterator = CK_HS_ITERATOR_INITIALIZER;
    for (void *key = NULL; ck_hs_next(&watchlist->by_stamp, &iterator, &key);) {
        struct remote *const remote = CONTAINER_OF(key, struct remote, identity.stamp);
        remote->version = NO_VERSION; /* A server that restarted may have gone back a little. */
        set_standing(remote, remote->stored, true);
    }
    pthread_mutex_unlock(&watchlist->lock);
}

bool watchlist_has_doubts(struct watchlist *watchlist) {
    pthread_mutex_lock(&watchlist->lock);
    const bool any = watchlist->doubted != NULL;
    pthread_mutex_unlock(&watchlist->lock);
    return any;
}

size_t watchlist_take_doubted(struct watchlist *watchlist, struct remote **remotes, size_t capacity) {
    size_t count = 0;
    pthread_mutex_lock(&watchlist->lock);
    for (; count < capacity && watchlist->doubted; count++) {
        struct remote *const remote = remotes[count] = CONTAINER_OF(watchlist->doubted, struct remote, link);
        set_standing(remote, true, false);
        precedo_future_retain(remote->future);
    }
    pthread_mutex_unlock(&watchlist->lock);
    return count;
}

instant watchlist_plan_tick(struct watchlist *watchlist, instant planned) {
    pthread_mutex_lock(&watchlist->lock);
    if (watchlist->timers_changed) planned = 0;
    if (watchlist->timed == 0) planned = NEVER;
    watchlist->timers_changed = false;
    pthread_mutex_unlock(&watchlist->lock);
    return planned;
}
