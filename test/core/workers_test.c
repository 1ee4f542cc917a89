/* An executor's threads, from create to destroy. */
#include <string.h>

#include "os/cpus.h"
#include "scene.h"

TestSuite(workers, .timeout = 100);

Test(workers, by_default_there_is_one_for_each_usable_cpu) {
    executor = start_executor(NULL);
    cr_assert_eq(precedo_executor_workers(executor), cpus_available());
    cr_assert_eq(threads_named("precedo-", NULL, 0), cpus_available());
    end_scene();
    confine_to_one_cpu();
    START(.urgent_workers = 2);
    cr_assert_eq(precedo_executor_workers(executor), 1);
    end_scene();
}

Test(workers, thousands_of_creates_and_destroys_leave_no_thread) {
    const unsigned before = thread_count();
    for (unsigned round = 0; round < 2000; round++) {
        START(.workers = round % 250 == 0 ? 256U >> round / 250 : 1 + round % 2, .stack_size = 1);
        if (round % 3 == 0) post(executor, 0, job_echo, NULL);
        if (round % 16 == 0) precedo_future_release(SUBMIT(executor, .run = job_echo, .delay = 1));
        end_scene();
    }
    AWAIT(thread_count() == before);
}

static atomic_uint indexes_seen;

static int note_index_at_gate(void *arg, void **result) {
    indexes_seen |= 1U << precedo_worker_index();
    return job_at_gate(arg, result);
}

Test(workers, all_run_at_once_each_under_its_own_index) {
    START(.workers = 5, .urgent_workers = 2);
    for (int i = 0; i < 5; i++) post(executor, 0, note_index_at_gate, &gate);
    gate_await_arrivals(&gate, 5);
    cr_assert_eq(indexes_seen, 0x1f);
    for (int i = 0; i < 2; i++) post(executor, -1, note_index_at_gate, &gate);
    gate_await_arrivals(&gate, 7);
    cr_assert_eq(indexes_seen, 0x7f);
    end_scene();
}

Test(workers, a_long_name_is_cut_and_keeps_its_number) {
    char name[] = "%s-simulation-server";
    START(.workers = 11, .urgent_workers = 1, .name = name);
    memset(name, 'x', strlen(name));
    REQUIRE_OK(finish(SUBMIT(executor, .run = job_echo, .delay = 1)));
    cr_assert_eq(threads_named("%s-simulation-0\n", NULL, 0), 1);
    cr_assert_eq(threads_named("%s-simulatio-10\n", NULL, 0), 1);
    cr_assert_eq(threads_named("%s-simulati-u11\n", NULL, 0), 1);
    AWAIT(threads_named("%s-simula-timer\n", NULL, 0) > 0);
    end_scene();
}

static int check_stack_holds(void *bytes, void **result) {
    (void)result;
    pthread_attr_t attributes;
    size_t size = 0;
    REQUIRE(pthread_getattr_np(pthread_self(), &attributes) == 0);
    pthread_attr_getstacksize(&attributes, &size);
    pthread_attr_destroy(&attributes);
    return size < (size_t)bytes || size > (size_t)bytes + MIB;
}

Test(workers, stacks_are_as_large_as_asked) {
    static const size_t asked_and_given[][2] = {{1, 64 << 10}, {0, 8 * MIB}, {50 * MIB + 1, 50 * MIB}};
    for (size_t i = 0; i < COUNT_OF(asked_and_given); i++) {
        START(.workers = 1, .stack_size = asked_and_given[i][0]);
        cr_assert_eq(run_job(check_stack_holds, (void *)asked_and_given[i][1]), PRECEDO_OK, "case %zu", i);
        end_scene();
    }
}

Test(workers, a_stack_that_cannot_be_had_is_an_error) {
    static const size_t sizes[] = {SIZE_MAX, SIZE_MAX / 4};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const precedo_executor_options options = {.workers = 2, .stack_size = sizes[i]};
        cr_assert_eq(precedo_executor_create(&options, &executor), PRECEDO_NO_RESOURCES);
        cr_assert_null(executor);
    }
}

struct hooks {
    int failing_index;
    atomic_uint started, stopped; /* A bit for each worker. */
};

static _Thread_local int scratch = -1;

static int set_up_worker(void *context, int index) {
    struct hooks *const hooks = context;
    REQUIRE(precedo_worker_index() == index && scratch == -1);
    if (index == hooks->failing_index) return 1;
    scratch = index;
    hooks->started |= 1U << index;
    return 0;
}

static void tear_down_worker(void *context, int index) {
    REQUIRE(scratch == index);
    scratch = -1;
    ((struct hooks *)context)->stopped |= 1U << index;
}

static int check_scratch(void *arg, void **result) {
    REQUIRE(scratch == precedo_worker_index());
    return job_echo(arg, result);
}

Test(workers, hooks_run_on_each_before_its_first_job_and_after_its_last) {
    struct hooks hooks = {.failing_index = -1};
    START(.workers = 3, .urgent_workers = 1, .context = &hooks, .on_worker_start = set_up_worker,
          .on_worker_stop = tear_down_worker);
    cr_assert(hooks.started == 0xf && hooks.stopped == 0);
    for (int i = 0; i < 1000; i++) post(executor, i % 3 - 1, check_scratch, NULL);
    end_scene();
    cr_assert_eq(hooks.stopped, 0xf);
}

Test(workers, a_failed_hook_fails_create_and_stops_the_others) {
    const unsigned before = thread_count();
    for (int failing = 0; failing < 4; failing++) {
        struct hooks hooks = {.failing_index = failing};
        const precedo_executor_options options = {.workers = 3,
                                                  .urgent_workers = 1,
                                                  .context = &hooks,
                                                  .on_worker_start = set_up_worker,
                                                  .on_worker_stop = tear_down_worker};
        cr_assert_eq(precedo_executor_create(&options, &executor), PRECEDO_FAILED);
        cr_assert_null(executor);
        cr_assert_eq(hooks.stopped, hooks.started);
    }
    AWAIT(thread_count() == before);
}

static void submit_while_stopping(void *context, int index) {
    (void)index;
    REQUIRE_STATUS(precedo_submit(executor, 0, job_forbidden, NULL, NULL), PRECEDO_SHUTDOWN);
    const precedo_job delayed = {.run = job_forbidden, .delay = 1};
    REQUIRE_STATUS(precedo_submit_job(executor, &delayed, NULL), PRECEDO_SHUTDOWN);
    REQUIRE_STATUS(precedo_executor_destroy(executor), PRECEDO_DEADLOCK);
    trail_add(context);
}

Test(workers, the_stop_hook_is_too_late_to_submit) {
    const unsigned before = thread_count();
    START(.workers = 2, .context = MARK("s"), .on_worker_stop = submit_while_stopping);
    cr_assert_str_eq(end_scene(), "ss");
    AWAIT(thread_count() == before);
}
