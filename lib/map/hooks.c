#include "map/hooks.h"

#include <stdlib.h>

#include "map/feed.h"
#include "map/results.h"

static void heed_stop(struct map *map, const struct task *task) {
    if (!task->item.stop) return;
    lock_acquire(&map->loop.lock);
    loop_halt(&map->loop, LOOP_CLOSED);
    lock_release(&map->loop.lock);
    results_note_stop(map->results, task->index);
}

/* Under the hook lock. A hook is not part of the item, so the calls of current.h do nothing in it. */
static void call_hook(struct map *map, void (*hook)(void *, precedo_item *), struct task *task) {
    struct frame frame;
    frame_enter(&frame, map->loop.executor, NULL);
    hook(map->options.context, &task->item);
    frame_leave(&frame);
    heed_stop(map, task);
}

static void call_hook_in_turn(struct map *map, void (*hook)(void *, precedo_item *), struct task *task) {
    if (!hook) return;
    lock_acquire(&map->hook_lock);
    call_hook(map, hook, task);
    lock_release(&map->hook_lock);
}

void hooks_start(struct map *map, struct task *task) {
    call_hook_in_turn(map, map->options.start, task);
}

static void retire(struct map *map, struct task *task) {
    if (task->item.result) results_add_value(map->results, task->index, task->item.result);
    if (map->options.next && map->options.drop_input) map->options.drop_input(task->input);
    if (task->message) free(task->message);
    task->present = false;
}

/* The runner that brings the oldest item calls `finish` for those that were waiting behind it as well. */
static void finish_in_order(struct map *map, struct task *task) {
    const size_t window = map->options.window;
    lock_acquire(&map->hook_lock);
    map->early[task->index % window] = *task;
    task->present = false;
    for (size_t oldest = map->feed.oldest; map->early[oldest % window].present; oldest++) {
        call_hook(map, map->options.finish, &map->early[oldest % window]);
        retire(map, &map->early[oldest % window]);
        feed_move_window(map, oldest + 1);
    }
    lock_release(&map->hook_lock);
}

void hooks_finish(struct map *map, struct task *task) {
    heed_stop(map, task);
    if (map->early) {
        finish_in_order(map, task);
        return;
    }
    call_hook_in_turn(map, map->options.finish, task);
    retire(map, task);
}

void hooks_show_progress(struct map *map) {
    if (!bar_is_due(&map->bar) || !lock_try(&map->hook_lock)) return;
    bar_draw(&map->bar, map_finished(map), map->loop.count);
    lock_release(&map->hook_lock);
}
