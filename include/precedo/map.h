/** @file
 * Running one function over many items, in parallel.
 *
 * A loop is one future, whatever its length. Its items run on the executor's workers, and on no more of them
 * than there are items. Between any two items it gives way to more urgent jobs and notices a cancel or a
 * failure. (The share that runs nested in a job's wait gives way to nothing, like any nested job.) An item
 * that has not started is never tied to a worker, so slow items hold no others up.
 *
 * Inside an item, the calls of current.h are about that item. The calls of future.h treat a loop as a job
 * that is running while any of its items is, with three differences: its priority can be changed until it
 * ends, its progress is the share of its items that are over, and precedo_future_is_running() stays true from
 * its first item to its end.
 *
 * A loop counts as one job against `max_queued` until it starts. One that is submitted with an urgent
 * priority may use the urgent workers too.
 */
#ifndef PRECEDO_MAP_H
#define PRECEDO_MAP_H

#include <precedo/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** In place of an item's index, when there is no such item. */
#define PRECEDO_NO_ITEM SIZE_MAX

/** Calls `run(context, index)` once for each index below `count`, in no set order and in constant memory.
 *
 * Once an item has returned anything but 0, no other starts, and the loop ends `PRECEDO_FAILED` with that
 * item's code and message when the running items have returned. Any thread may call this, and so may a job,
 * even on a single worker.
 *
 * @param executor Where to run it. With NULL the call makes an executor, waits for the loop and destroys it.
 * @param priority The lowest runs first.
 * @param count How many items there are. With 0 the loop succeeds at once.
 * @param run The body. Calls overlap.
 * @param context Passed to `run`; it must last until the loop ends.
 * @param out Receives a future to release, and is set before any item can start. With NULL the call waits.
 * @return What precedo_submit() returns. With `out` NULL, that or what precedo_future_get() returns; if the
 * wait itself fails the loop is cancelled, and only after `PRECEDO_DEADLOCK` can an item still be running.
 */
PRECEDO_API PRECEDO_MUST_USE precedo_status precedo_for_each(precedo_executor *executor, int priority,
                                                             size_t count,
                                                             int (*run)(void *context, size_t index),
                                                             void *context, precedo_future **out);

/** One item of a map, as its body and its hooks see it. It lasts for the call that it is passed to. */
typedef struct precedo_item {
    size_t index; /**< Its place in the input, from 0. */
    void *input;  /**< Its element of `inputs`, or what `next` produced, or NULL. */
    void *result; /**< NULL at first. The body may set it, and `finish` may take it and leave NULL. */
    /** The body or a hook may set this to end the map early, without failure: no more items are begun, and
     * those that were begun run to their end. */
    bool stop;
    unsigned attempts; /**< How many attempts have begun. */
    /** For `retry_if` and `finish`: `PRECEDO_OK`, `PRECEDO_FAILED`, `PRECEDO_OVERRAN`, or `PRECEDO_CANCELLED`
     * if a cancel or another item's failure cut it short. */
    precedo_status status;
    int code;            /**< With `PRECEDO_FAILED`, what the body returned. Otherwise 0. */
    const char *message; /**< With `PRECEDO_FAILED`, what it said to precedo_fail(). Otherwise empty. */
} precedo_item;

/** A map in full. Only `run` and some input are needed: zero in any other field selects its default. */
typedef struct precedo_map_options {
    /** The body. It returns 0, or a code that fails the item, or precedo_yield(). Calls overlap. */
    int (*run)(void *context, precedo_item *item);
    /** Passed to each callback that has a `context`. Once the map has ended, nothing uses it any more. */
    void *context;

    /** How many items there are. With `next` it is an estimate, used only to show progress, or 0. */
    size_t count;
    /** NULL, or an array of `count` elements that lasts until the map ends. */
    void *inputs;
    /** The size of one of those elements. */
    size_t input_size;
    /** In place of `inputs`, a producer: it sets `*input`, or sets `*end` if there are no more, and returns
     * 0. Any other code fails the map, even under `keep_going`. It is called on a worker that is ready to run
     * the item, one call at a time. It may block, which holds up that worker alone, and it may overlap the
     * hooks.
     */
    int (*next)(void *context, void **input, bool *end);

    /** The lowest runs first. */
    int priority;
    /** The most items that may be under way at once, counting those that wait for a retry. Default: as many
     * as the workers can run. For a temporary executor it is the number of workers. */
    unsigned concurrency;

    /** Called on an item's worker before its first attempt. No two calls of `start` or `finish` overlap, and
     * other workers wait their turn, so keep both brief. */
    void (*start)(void *context, precedo_item *item);
    /** Called once for each item that was begun, however it ended: on a worker, or on the thread that ends
     * the map for an item that was cut short between attempts. */
    void (*finish)(void *context, precedo_item *item);

    /** Begins items in input order, so that all those before an item that sets `stop` get to run. A producer,
     * a hook, `retries` and `run_limit` each imply it. */
    bool start_in_order;
    /** Calls `finish` in input order. An item that ends early waits for its turn without a worker. */
    bool finish_in_order;
    /** Lets the other items go on when one fails. The map still ends badly, as its lowest
     * failed index did. */
    bool keep_going;
    /** Keeps no `values`, so that memory does not grow with the count. Each result is
     * dropped after `finish`. */
    bool discard_results;

    /** How many more attempts may follow an item's failed one. */
    unsigned retries;
    /** The wait before an item's first retry, which holds no worker. It doubles for each later one. */
    precedo_duration retry_delay;
    /** Where that doubling stops. Default: nowhere. */
    precedo_duration retry_max_delay;
    /** From 0 to 1: each wait is cut by a random share of up to this much. */
    double retry_jitter;
    /** Decides, on the worker, whether an item may use a retry. Default: failures do and overruns do not. */
    bool (*retry_if)(void *context, const precedo_item *item);
    /** The time that each attempt may spend in `run`. Then it gets a stop request, and ends `PRECEDO_OVERRAN`
     * when `run` returns. Default: no limit. A negative limit is already spent. */
    precedo_duration run_limit;

    /** Under `finish_in_order`, no item is begun this far ahead of the oldest unfinished one. Default: 1,024,
     * or four for each item that can be under way if that is more. */
    size_t window;

    /** Called once with each input that `next` produced, after its `finish`; or with no `finish`, if the
     * map stopped while `next` was producing it. Calls may overlap. */
    void (*drop_input)(void *input);
    /** Called once with each non-NULL result that nobody took: by precedo_map_results_free(), or on the spot
     * for one that is discarded or that a retry or a yield leaves behind. Calls may overlap. */
    void (*drop_result)(void *result);
    /** Called once with `context` before an accepted map turns final, on the thread that ends it. */
    void (*drop_context)(void *context);

    /** Names the map in failure reports, statistics and traces. It is copied. */
    const char *label;
    /** Any value of yours, handed back by the future and the failure report. */
    uint64_t tag;

    /** Where `progress_bar` goes; it must stay open until the map ends. Default: standard error. */
    int progress_fd;
    /** Turns on a progress bar with this title, which is copied. The bar shows the count, the rate and the
     * time left, and is redrawn between items. Nothing is written unless `progress_fd` is a terminal. */
    const char *progress_bar;
} precedo_map_options;

/** An item that ended `PRECEDO_FAILED` or `PRECEDO_OVERRAN`, or a call of `next` that failed. */
typedef struct precedo_item_failure {
    size_t index;          /**< Which item. */
    precedo_status status; /**< How its last attempt ended. */
    int code;              /**< As in precedo_item. */
    unsigned attempts;     /**< As in precedo_item; 0 if `next` failed. */
    const char *message;   /**< As in precedo_item. */
} precedo_item_failure;

/** What came of a map, however it ended. */
typedef struct precedo_map_results {
    /** The `count` that was given, or how many inputs `next` produced. */
    size_t count;
    /** Each item's result in input order, NULL where it left none or never ran. To take one, leave NULL in
     * its place. The array itself is NULL if `count` is 0 and under `discard_results`. */
    void **values;
    /** How many items ended `PRECEDO_OK`. */
    size_t succeeded;
    /** The lowest index of an item that set `stop`, or PRECEDO_NO_ITEM. */
    size_t stopped_at;
    /** How many entries `failures` has. */
    size_t failure_count;
    /** Every failure, lowest index first. */
    const precedo_item_failure *failures;
} precedo_map_results;

/** @cond */
PRECEDO_API precedo_status precedo_submit_map_sized(precedo_executor *executor,
                                                    const precedo_map_options *options, size_t size,
                                                    precedo_future **out);
PRECEDO_API precedo_status precedo_map_sized(precedo_executor *executor, const precedo_map_options *options,
                                             size_t size, precedo_map_results **results);
/** @endcond */

/** Queues a map. Any thread may call it. It blocks only on a full queue under `PRECEDO_BLOCK`.
 *
 * Unless `keep_going` is set, the first item to fail for good ends the map as in precedo_for_each(), with
 * that item's status, code and message. If memory runs out on the way, the map fails with `ENOMEM`. A map
 * that is refused calls none of its callbacks.
 *
 * @param executor Where to run it.
 * @param options Not used after the call.
 * @param out NULL, or receives a future to release. It is set before any item can start. Its result, on every
 * final status, is a precedo_map_results that the future owns until precedo_future_take().
 * @return What precedo_submit() returns.
 */
PRECEDO_MUST_USE static inline precedo_status
precedo_submit_map(precedo_executor *executor, const precedo_map_options *options, precedo_future **out) {
    return precedo_submit_map_sized(executor, options, sizeof *options, out);
}

/** Runs a map and waits for it.
 *
 * @param executor Where to run it, or NULL for a temporary executor.
 * @param options As for precedo_submit_map().
 * @param results NULL, or receives results to free if the map was accepted and has ended, and NULL otherwise.
 * @return As precedo_for_each() does with `out` NULL.
 */
PRECEDO_MUST_USE static inline precedo_status
precedo_map(precedo_executor *executor, const precedo_map_options *options, precedo_map_results **results) {
    return precedo_map_sized(executor, options, sizeof *options, results);
}

/** Frees results that are the caller's, and passes the values left in them to `drop_result`. NULL is fine. */
PRECEDO_API void precedo_map_results_free(precedo_map_results *results);

#ifdef __cplusplus
}
#endif

#endif
