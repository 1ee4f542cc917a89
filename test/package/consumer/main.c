/* A user's program, valid as C and as C++. */
#include <precedo/precedo.h>

#include <stdio.h>
#include <string.h>

static int square(void *arg, void **result) {
    int *number = (int *)arg;
    *number *= *number;
    *result = number;
    return 0;
}

int main(void) {
    precedo_executor *executor;
    if (precedo_executor_create(NULL, &executor) != PRECEDO_OK) return 1;

    int number = 7;
    precedo_job job;
    memset(&job, 0, sizeof job);
    job.run = square;
    job.arg = &number;

    precedo_future *first = NULL;
    precedo_future *second = NULL;
    void *result = NULL;
    precedo_status status = precedo_submit(executor, PRECEDO_INTERACTIVE, square, &number, &first);
    if (status == PRECEDO_OK) status = precedo_future_get(first, NULL);
    if (status == PRECEDO_OK) status = precedo_submit_job(executor, &job, &second);
    if (status == PRECEDO_OK) status = precedo_future_get_for(second, PRECEDO_SECONDS(60), &result);
    precedo_future_release(first);
    precedo_future_release(second);
    precedo_executor_destroy(executor);

    printf("%s: %d\n", precedo_status_string(status), number);
    return status == PRECEDO_OK && result == &number && number == 2401 ? 0 : 1;
}
