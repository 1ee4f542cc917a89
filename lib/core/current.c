/* The calls of <precedo/current.h>. */
#include <precedo/current.h>

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/attempt.h"

bool precedo_stop_requested(void) {
    const struct attempt *const attempt = this_thread.attempt;
    return attempt && u32_load(&attempt->stop, ACQUIRE);
}

precedo_status precedo_sleep(precedo_duration duration) {
    const shared_u32 never_stopped = {0};
    const shared_u32 *const stop = this_thread.attempt ? &this_thread.attempt->stop : &never_stopped;
    const instant deadline = deadline_after(duration);
    while (!precedo_stop_requested() && futex_wait(stop, 0, deadline)) {
    }
    return precedo_stop_requested() ? PRECEDO_CANCELLED : PRECEDO_OK;
}

void precedo_on_stop(void (*on_stop)(void *context), void *context) {
    struct attempt *const attempt = this_thread.attempt;
    if (attempt && !attempt_set_on_stop(attempt, on_stop, context) && on_stop) on_stop(context);
}

int precedo_fail(int code, const char *format, ...) {
    struct attempt *const attempt = this_thread.attempt;
    if (attempt) {
        const int callers_errno = errno;
        char *message = NULL;
        va_list values;
        va_start(values, format);
        if (format && vasprintf(&message, format, values) < 0) message = NULL;
        va_end(values);
        free(attempt->message);
        attempt->message = message;
        attempt->yielding = false;
        errno = callers_errno;
    }
    return code ? code : -1;
}

bool precedo_should_yield(void) {
    struct attempt *const attempt = this_thread.attempt;
    return attempt && attempt_may_have_to_yield(attempt) && attempt_must_yield(attempt);
}

int precedo_yield(void) {
    if (this_thread.attempt) this_thread.attempt->yielding = true;
    return YIELD_CODE;
}

void precedo_set_progress(double fraction) {
    if (this_thread.attempt) job_set_progress(this_thread.attempt->job, fraction);
}

unsigned precedo_attempt(void) {
    return this_thread.attempt ? job_attempt_number(this_thread.attempt->job) : 0;
}

int precedo_worker_index(void) {
    return this_thread.worker ? this_thread.worker->index : -1;
}
