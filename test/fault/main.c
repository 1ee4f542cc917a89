/* Plays each scenario with its first request failing, then its second, and so on until none is left: once
 * with that request alone failing, and once with all from there on. Each play has a process of its own. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/pool.h"
#include "core/executor.h"
#include "os/pages.h"
#include "scenario.h"

enum {
    EXIT_STRUCK = 10,
    EXIT_UNTOUCHED,
    MAX_EXECUTORS = 2,
    POOLS = 2 * POOL_MAX_SIZE / CACHE_LINE
};

/* By design, executors' memory is kept for the next ones, and each pool keeps a chunk. */
static void allow_only_what_is_kept(enum resource kind, size_t size) {
    static unsigned executors;
    static unsigned chunks;
    const bool kept = kind == RESOURCE_MEMORY
                          ? size == sizeof(precedo_executor) && ++executors <= MAX_EXECUTORS
                          : size == HUGE_PAGE && ++chunks <= POOLS;
    if (!kept) require_failed(__FILE__, __LINE__, "%zu bytes leaked", size);
}

static int count_descriptors(void) {
    int count = 0;
    for (int descriptor = 0; descriptor < 64; descriptor++) count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

static _Noreturn void play_and_exit(const struct scenario *scenario, struct plan plan) {
    alarm(PATIENCE / PRECEDO_SECONDS(1));
    const int descriptors = count_descriptors();
    faults_begin(plan);
    scenario->play();
    faults_begin((struct plan){0});
    pool_flush();
    visit_memory_held(allow_only_what_is_kept);
    REQUIRE(threads_held() == 0 && count_descriptors() == descriptors);
    _exit(faults_struck() ? EXIT_STRUCK : EXIT_UNTOUCHED);
}

static bool is_struck(const struct scenario *scenario, struct plan plan) {
    const pid_t child = fork();
    if (child == 0) play_and_exit(scenario, plan);
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child);
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    if (code != EXIT_STRUCK && code != EXIT_UNTOUCHED)
        require_failed(__FILE__, __LINE__, "'%s' with request %lu%s failing", scenario->name,
                       plan.first_failure, plan.lasting ? " and all after it" : "");
    return code == EXIT_STRUCK;
}

static unsigned long count_faults_survived(const struct scenario *scenario, bool lasting) {
    struct plan plan = {scenario->resources, 1, lasting};
    while (is_struck(scenario, plan)) plan.first_failure++;
    REQUIRE(plan.first_failure > 1);
    return plan.first_failure - 1;
}

int main(void) {
    precedo_child_main(fault_handlers);
    setvbuf(stdout, NULL, _IOLBF, 0);
    unsigned long total = 0;
    for (const struct scenario *const *list = scenario_lists; *list; list++)
        for (const struct scenario *scenario = *list; scenario->name; scenario++) {
            const unsigned long count =
                count_faults_survived(scenario, false) + count_faults_survived(scenario, true);
            printf("%6lu  %s\n", count, scenario->name);
            total += count;
        }
    printf("%6lu  faults survived\n", total);
    return 0;
}
