#include "core/report.h"

#include "base/text.h"
#include "core/registry.h"

static void describe(const precedo_future *ended, precedo_failure *failure) {
    const struct details *const details = job_details(ended);
    const struct job_methods *const methods = job_methods(ended);
    *failure = (precedo_failure){
        .tag = details ? details->tag : 0,
        .priority = ended->item.priority,
        .status = ended->outcome.status,
        .code = ended->outcome.code,
        .attempts = methods->attempts ? methods->attempts(ended) : job_attempts(ended),
    };
    text_copy(failure->label, sizeof failure->label, details ? details->label : NULL);
    text_copy(failure->message, sizeof failure->message, ended->message);
}

void report_failure(precedo_executor *executor, const precedo_future *ended) {
    precedo_failure failure;
    describe(ended, &failure);

    struct report *const report = executor->report;
    lock_acquire(&report->lock);
    failure.number = report->count + 1;
    report->latest[report->count++ % PRECEDO_FAILURES_KEPT] = failure;
    lock_release(&report->lock);

    if (executor->options.on_failure) executor->options.on_failure(executor->options.context, &failure);
}

size_t precedo_executor_failures(precedo_executor *executor, precedo_failure *failures, size_t capacity,
                                 uint64_t *omitted) {
    if (omitted) *omitted = 0;
    if (executor_check(executor) != PRECEDO_OK) return 0;
    size_t count = failures ? capacity : 0;
    if (count > PRECEDO_FAILURES_KEPT) count = PRECEDO_FAILURES_KEPT;

    struct report *const report = executor->report;
    lock_acquire(&report->lock);
    if (count > report->count) count = (size_t)report->count;
    const uint64_t first = report->count - count;
    for (size_t i = 0; i < count; i++) failures[i] = report->latest[(first + i) % PRECEDO_FAILURES_KEPT];
    lock_release(&report->lock);

    if (omitted) *omitted = first;
    return count;
}
