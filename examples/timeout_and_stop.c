/* Timing out a model that looks for a stop request: cancel it, and wait the moment that it takes to stop.
 * The job has then finished with its argument, which can therefore live on the caller's stack. */
#include <precedo/precedo.h>

#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "model/soil_water.h"

typedef struct request {
    soil_run run;
    int64_t years;
} request;

static bool still_wanted(void *context, double progress) {
    (void)context;
    (void)progress;
    return !precedo_stop_requested();
}

static int simulate(void *arg, void **result) {
    request *work = arg;
    if (soil_run_for_years(&work->run, work->years, still_wanted, NULL)) *result = &work->run;
    return 0; /* A cancelled job ends as cancelled, whatever it returns. */
}

static precedo_status answer(precedo_executor *executor, int64_t years, precedo_duration patience) {
    request work = {.run = soil_run_start(42, 1), .years = years};
    precedo_future *future;
    check(precedo_submit(executor, PRECEDO_INTERACTIVE, simulate, &work, &future), "submit");

    void *run;
    precedo_status status = precedo_future_get_for(future, patience, &run);
    /* The job may still win the race with the cancel, and then this gives its result. */
    if (status == PRECEDO_TIMEOUT) status = precedo_future_cancel_and_wait(future, &run);
    precedo_future_release(future);

    if (status == PRECEDO_OK)
        printf("%lld years: %.0f mm of rain a year\n", (long long)years, soil_run_yearly_mean(run).rain);
    else
        printf("%lld years: %s\n", (long long)years, precedo_status_string(status));
    return status;
}

int main(void) {
    precedo_executor *executor;
    check(precedo_executor_create(NULL, &executor), "create");

    precedo_status quick = answer(executor, 100, PRECEDO_SECONDS(60));
    precedo_status endless = answer(executor, 1000000000, PRECEDO_MS(20));

    check(precedo_executor_destroy(executor), "destroy");
    return quick == PRECEDO_OK && endless == PRECEDO_CANCELLED ? EXIT_SUCCESS : EXIT_FAILURE;
}
