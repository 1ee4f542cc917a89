/* Calls on futures, in random order. */
#include "scene.h"

/* The first call to look at the queue sorts it, which is part of a job's cost and not of that call's. */
static void queue_sorted(scene *self) {
    scene_queue(self, (precedo_job){0});
    size_t ahead = 0;
    checked(precedo_future_position(self->futures[0], &ahead));
}

static void time_on_each(scene *self, size_t count, bool (*call)(precedo_future *future)) {
    scene_start(self);
    for (size_t i = 0; i < count; i++)
        bench_require(call(scene_pick(self, i)), "the right answer from a future");
    scene_stop(self, count);
}

static void time_on_queued(scene *self, bool (*call)(precedo_future *future)) {
    queue_sorted(self);
    time_on_each(self, self->count, call);
}

static void time_on_final(scene *self, bool (*call)(precedo_future *future)) {
    scene_queue(self, (precedo_job){.arg = self});
    scene_drain(self, PRECEDO_OK);
    time_on_each(self, self->count, call);
}

static bool times_out(precedo_future *future) {
    return precedo_future_get_for(future, 0, NULL) == PRECEDO_TIMEOUT;
}

static void polling(scene *self) {
    time_on_queued(self, times_out);
}

static bool looks_queued(precedo_future *future) {
    return !precedo_future_is_done(future) && !precedo_future_is_cancelled(future) &&
           !precedo_future_is_running(future) && precedo_future_priority(future) >= 0 &&
           precedo_future_progress(future) < 1;
}

static void reading_state(scene *self) {
    time_on_queued(self, looks_queued);
}

static bool looks_successful(precedo_future *future) {
    return precedo_future_error(future) == 0 && !*precedo_future_message(future) &&
           !*precedo_future_label(future) && precedo_future_tag(future) == 0 &&
           precedo_future_attempts(future) == 1;
}

static void reading_ending(scene *self) {
    time_on_final(self, looks_successful);
}

static bool gets(precedo_future *future) {
    void *result = NULL;
    return precedo_future_get(future, &result) == PRECEDO_OK && result;
}

static void getting(scene *self) {
    time_on_final(self, gets);
}

static bool takes(precedo_future *future) {
    return precedo_future_take(future) != NULL;
}

static void taking(scene *self) {
    time_on_final(self, takes);
}

static bool retains(precedo_future *future) {
    precedo_future_retain(future);
    precedo_future_release(future);
    return true;
}

static void retaining(scene *self) {
    time_on_queued(self, retains);
}

static bool moves(precedo_future *future) {
    return precedo_future_set_priority(future, precedo_future_priority(future) ^ 1) == PRECEDO_OK;
}

static void setting_priority(scene *self) {
    time_on_queued(self, moves);
}

static bool cancels(precedo_future *future) {
    return precedo_future_cancel_and_wait(future, NULL) == PRECEDO_CANCELLED;
}

static void cancelling(scene *self) {
    time_on_queued(self, cancels);
}

static bool has_position(precedo_future *future) {
    size_t ahead = 0;
    return precedo_future_position(future, &ahead) == PRECEDO_OK;
}

static void finding_position(scene *self) {
    queue_sorted(self);
    time_on_each(self, scene_few(self), has_position);
}

/* clang-format off */
const operation future_operations[] = {
    {"poll", polling},
    {"state", reading_state},
    {"ending", reading_ending},
    {"get", getting},
    {"take", taking},
    {"retain", retaining},
    {"set-priority", setting_priority},
    {"cancel", cancelling},
    {"position", finding_position},
    {0},
};
/* clang-format on */
