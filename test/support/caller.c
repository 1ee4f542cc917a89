#include "support/caller.h"

#include <precedo/precedo.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/probes.h"
#include "support/require.h"

static void *make_call(void *arg) {
    struct caller *const caller = arg;
    atomic_store(&caller->thread_id, gettid());
    caller->status = caller->call(caller->arg);
    atomic_store(&caller->returned, true);
    return NULL;
}

void caller_start(struct caller *caller, caller_fn *call, void *arg) {
    *caller = (struct caller){.call = call, .arg = arg};
    REQUIRE(pthread_create(&caller->thread, NULL, make_call, caller) == 0);
}

void caller_start_blocked(struct caller *caller, caller_fn *call, void *arg) {
    caller_start(caller, call, arg);
    AWAIT(atomic_load(&caller->thread_id) != 0);
    AWAIT(atomic_load(&caller->returned) || thread_is_asleep(atomic_load(&caller->thread_id)));
    REQUIRE(!atomic_load(&caller->returned));
}

precedo_status caller_join(struct caller *caller) {
    REQUIRE(pthread_join(caller->thread, NULL) == 0);
    return caller->status;
}

precedo_status call_get(void *future) {
    return precedo_future_get(future, NULL);
}

precedo_status call_wait_idle(void *executor) {
    return precedo_executor_wait_idle(executor, PRECEDO_FOREVER);
}

precedo_status call_destroy(void *executor) {
    return precedo_executor_destroy(executor);
}

bool passes_in_child(void (*body)(void *arg), void *arg) {
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        alarm(PATIENCE / PRECEDO_SECONDS(1));
        body(arg);
        _exit(0);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}
