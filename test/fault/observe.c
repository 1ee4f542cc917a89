#include <string.h>

#include "scenario.h"

static void time_and_export(void) {
    precedo_executor *const executor = CREATE(.workers = 2, .name = "timed");
    PERSIST(precedo_executor_start_timing(executor, &(precedo_timing_options){.trace_length = 8}));
    expect(ACCEPTED(executor, job_echo, .label = "traced"), PRECEDO_OK);

    precedo_stats stats;
    precedo_times runs;
    REQUIRE(precedo_executor_stats(executor, &stats) == PRECEDO_OK && stats.submitted == 1 &&
            stats.succeeded == 1);
    REQUIRE(precedo_executor_times(executor, 0, NULL, &runs) == PRECEDO_OK && runs.count == 1);

    static char text[1 << 16];
    FILE *const out = fmemopen(text, sizeof text, "w");
    REQUIRE(out);
    PERSIST(precedo_write_metrics(&executor, 1, out));
    PERSIST(precedo_executor_write_trace(executor, out));
    REQUIRE(fclose(out) == 0 && strstr(text, "timed") && strstr(text, "traced"));
    retire(executor);
}

const struct scenario observe_scenarios[] = {{"time and export", time_and_export, ANY_RESOURCE}, {0}};
