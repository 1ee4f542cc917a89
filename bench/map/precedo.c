#include "loop.h"

#include "harness/checked.h"

static precedo_executor *executor;

void loop_start(unsigned threads) {
    executor = checked_create((precedo_executor_options){.workers = threads});
}

void loop_run(size_t count, loop_body body) {
    checked(precedo_for_each(executor, PRECEDO_NORMAL, count, body.with_code, body.context, NULL));
}
