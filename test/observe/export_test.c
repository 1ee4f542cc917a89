/* The exports, as judged by the real promtool and a real JSON parser. */
#include <criterion/criterion.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "support/support.h"

TestSuite(export, .timeout = 60);

#define LOST "\xef\xbf\xbd"

/* Quotes, a backslash, a newline and a control; good UTF-8; a stray, an overlong and a cut-off sequence. */
#define AWKWARD "\"} \\\n\x01 \xc3\xa9\xf0\x9f\x8c\xbe \xff \xc0\xaf \xe2\x82"
#define AWKWARD_TAIL " \xc3\xa9\xf0\x9f\x8c\xbe " LOST " " LOST LOST " " LOST LOST

static char *metrics_of(precedo_executor *const *executors, size_t count) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    REQUIRE_OK(precedo_write_metrics(executors, count, out));
    fclose(out);
    return text;
}

static bool promtool_accepts(const char *text) {
    FILE *promtool = popen("promtool check metrics", "w"); /* NOLINT(cert-env33-c): a fixed command */
    fputs(text, promtool);
    return pclose(promtool) == 0;
}

static json_t *trace_of(precedo_executor *executor) {
    FILE *file = tmpfile();
    REQUIRE_OK(precedo_executor_write_trace(executor, file));
    rewind(file);
    json_error_t error;
    json_t *trace = json_loadf(file, JSON_REJECT_DUPLICATES, &error);
    fclose(file);
    cr_assert(trace, "%s", error.text);
    return trace;
}

Test(export, metrics_satisfy_promtool_whatever_the_labels_hold) {
    precedo_executor *executors[] = {EXECUTOR(.workers = 1, .name = "timed"),
                                     EXECUTOR(.workers = 1, .name = AWKWARD)};
    REQUIRE_OK(precedo_executor_start_timing(executors[0], NULL));
    for (int i = 0; i < 3; i++) finish(submit(executors[0], PRECEDO_BATCH, job_echo, NULL));
    struct gate gate = {0};
    precedo_future *held = SUBMIT(executors[0], .run = job_at_gate, .arg = &gate, .label = AWKWARD);
    gate_await_arrivals(&gate, 1);

    char *text = metrics_of(executors, 2);
    cr_assert(promtool_accepts(text), "promtool is not on the PATH, or rejects:\n%s", text);
    cr_assert(strstr(text, "\nprecedo_jobs_ended_total{executor=\"timed\",status=\"succeeded\"} 3\n"));
    cr_assert(strstr(text, "\nprecedo_jobs{executor=\"timed\",state=\"running\"} 1\n"));
    cr_assert(strstr(text, "\nprecedo_job_run_seconds_count{executor=\"timed\",priorities=\"10..\"} 3\n"));
    cr_assert(strstr(text, "{executor=\"timed\",priorities=\"..-1\",le=\"0.000001024\"} 0\n"));
    cr_assert(strstr(text, "label=\"\\\"} \\\\\\n" LOST AWKWARD_TAIL "\"} "));
    free(text);

    gate_open(&gate);
    finish(held);
    end_executor(executors[0]);
    end_executor(executors[1]);
}

Test(export, bad_requests_and_full_disks_are_reported) {
    precedo_executor *twins[] = {EXECUTOR(.workers = 1), EXECUTOR(.workers = 1)};
    FILE *full = fopen("/dev/full", "we");
    cr_assert_eq(precedo_write_metrics(twins, 2, full), PRECEDO_INVALID);
    cr_assert_eq(precedo_write_metrics(twins, 1, NULL), PRECEDO_INVALID);
    cr_assert_eq(precedo_executor_write_trace(twins[0], full), PRECEDO_INVALID);
    cr_assert_eq(precedo_write_metrics(twins, 1, full), PRECEDO_FAILED);
    REQUIRE_OK(precedo_executor_start_timing(twins[0], &(precedo_timing_options){.trace_length = 1}));
    cr_assert_eq(precedo_executor_write_trace(twins[0], full), PRECEDO_FAILED);
    fclose(full);
    end_executor(twins[0]);
    end_executor(twins[1]);
}

static int fail_awkwardly(void *arg, void **result) {
    *result = arg;
    return precedo_fail(1, "%s", AWKWARD);
}

Test(export, a_trace_has_a_track_for_each_worker_and_keeps_text_as_text) {
    precedo_executor *executor = EXECUTOR(.workers = 1, .urgent_workers = 1);
    REQUIRE_OK(precedo_executor_start_timing(executor, &(precedo_timing_options){.trace_length = 8}));
    finish(SUBMIT(executor, .run = fail_awkwardly, .priority = -1, .label = AWKWARD, .tag = UINT64_MAX));

    json_t *trace = trace_of(executor);
    const char *tracks[2];
    const char *name = NULL;
    const char *message = NULL;
    const char *tag = NULL;
    int thread = 0;
    double start = -1;
    cr_assert_eq(json_unpack(trace, "{s:[{}{s:{s:s}}{s:{s:s}}{s:s,s:i,s:F,s:{s:s,s:s}}!]}", "traceEvents",
                             "args", "name", &tracks[0], "args", "name", &tracks[1], "name", &name, "tid",
                             &thread, "ts", &start, "args", "message", &message, "tag", &tag),
                 0);
    cr_assert_str_eq(tracks[0], "worker 0");
    cr_assert_str_eq(tracks[1], "urgent worker 1");
    cr_assert(thread == 2 && start > 0);
    cr_assert_str_eq(name, "\"} \\\n\x01" AWKWARD_TAIL);
    cr_assert_str_eq(message, name);
    cr_assert_str_eq(tag, "18446744073709551615");
    json_decref(trace);
    end_executor(executor);
}

Test(export, a_trace_keeps_only_the_latest) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    REQUIRE_OK(precedo_executor_start_timing(executor, &(precedo_timing_options){.trace_length = 3}));
    for (int priority = 0; priority < 10; priority++) finish(submit(executor, priority, job_echo, NULL));

    json_t *trace = trace_of(executor);
    const json_t *events = json_object_get(trace, "traceEvents");
    cr_assert_eq(json_array_size(events), 2 + 3);
    for (size_t i = 0; i < 3; i++) {
        const json_t *args = json_object_get(json_array_get(events, 2 + i), "args");
        cr_assert_eq(json_integer_value(json_object_get(args, "priority")), 7 + (json_int_t)i);
    }
    json_decref(trace);
    end_executor(executor);
}
