/* A program compiled when the option structs were shorter still runs, and the library reads no further than
 * the size that it was given: each struct here ends where an unreadable page begins. */
#include <precedo/precedo.h>

#include <assert.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct short_options {
    unsigned workers;
    unsigned urgent_workers;
} short_options;

typedef struct short_job {
    precedo_fn *run;
    void *arg;
} short_job;

static void *at_end_of_memory(size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(pages != MAP_FAILED);
    int error = mprotect(pages + page, page, PROT_NONE);
    assert(error == 0);
    return pages + page - size;
}

static int echo(void *arg, void **result) {
    *result = arg;
    return 0;
}

int main(void) {
    short_options *options = at_end_of_memory(sizeof *options);
    *options = (short_options){.workers = 3};
    precedo_executor *executor;
    precedo_status status = precedo_executor_create_sized((void *)options, sizeof *options, &executor);
    assert(status == PRECEDO_OK);
    assert(precedo_executor_workers(executor) == 3);

    int token;
    short_job *job = at_end_of_memory(sizeof *job);
    *job = (short_job){.run = echo, .arg = &token};
    precedo_future *future;
    status = precedo_submit_job_sized(executor, (void *)job, sizeof *job, &future);
    assert(status == PRECEDO_OK);

    void *result;
    status = precedo_future_get(future, &result);
    assert(status == PRECEDO_OK && result == &token);
    assert(precedo_future_priority(future) == PRECEDO_NORMAL);
    assert(precedo_future_tag(future) == 0);

    precedo_future_release(future);
    return precedo_executor_destroy(executor) == PRECEDO_OK ? 0 : 1;
}
