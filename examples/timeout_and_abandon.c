/* Timing out a model that never looks for a stop request: cancel it and walk away. The job may outlive the
 * caller's interest, so its argument and its result are on the heap and the library is told how to free them.
 */
#include <precedo/precedo.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "model/soil_water.h"

typedef struct request {
    soil_run run;
    int64_t years;
} request;

static int simulate(void *arg, void **result) {
    request *work = arg;
    soil_run_for_years(&work->run, work->years, NULL, NULL);

    soil_balance *mean = malloc(sizeof *mean);
    if (!mean) return precedo_fail(ENOMEM, "no memory for the result");
    *mean = soil_run_yearly_mean(&work->run);
    *result = mean;
    return 0;
}

static precedo_status submit(precedo_executor *executor, int64_t years, precedo_future **future) {
    request *work = malloc(sizeof *work);
    if (!work) return PRECEDO_NO_RESOURCES;
    *work = (request){.run = soil_run_start(42, 1), .years = years};

    precedo_job job = {
        .run = simulate, .arg = work, .priority = PRECEDO_INTERACTIVE, .drop_arg = free, .drop_result = free};
    precedo_status status = precedo_submit_job(executor, &job, future);
    if (status != PRECEDO_OK) free(work); /* A refused job's argument is still the caller's. */
    return status;
}

static precedo_status answer(precedo_executor *executor, int64_t years, precedo_duration patience) {
    precedo_future *future = NULL;
    check(submit(executor, years, &future), "submit");

    void *result;
    precedo_status status = precedo_future_get_for(future, patience, &result);
    if (status == PRECEDO_TIMEOUT) precedo_future_cancel(future, true); /* If still queued, it never runs. */

    const soil_balance *mean = result;
    if (status == PRECEDO_OK)
        printf("%lld years: %.0f mm of rain a year\n", (long long)years, mean->rain);
    else
        printf("%lld years: %s\n", (long long)years, precedo_status_string(status));

    precedo_future_release(future); /* The result is freed now, or when the job ends. */
    return status;
}

int main(void) {
    precedo_executor *executor;
    check(precedo_executor_create(NULL, &executor), "create");

    precedo_status quick = answer(executor, 100, PRECEDO_SECONDS(60));
    precedo_status slow = answer(executor, 50000, PRECEDO_MS(5));

    check(precedo_executor_destroy(executor), "destroy"); /* This does wait for the abandoned job. */
    return quick == PRECEDO_OK && (slow == PRECEDO_TIMEOUT || slow == PRECEDO_OK) ? EXIT_SUCCESS
                                                                                  : EXIT_FAILURE;
}
