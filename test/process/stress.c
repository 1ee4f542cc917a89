/* Calls, crashes, interrupts and recycling race one another, with this program as its own child. Each job
 * must end as its own call dictates, untouched by what befell its neighbours. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "process/channel.h"
#include "process/handlers.h"
#include "support/random.h"
#include "support/require.h"

enum {
    IN_FLIGHT = 6,
    LONGEST_INPUT = 3 * WINDOW_SIZE
};

enum fate {
    ECHOES,
    SEES_NO_STOP,
    CRASHES,
    IS_INTERRUPTED
};

struct flight {
    precedo_future *future;
    precedo_call call;
    enum fate fate;
};

static struct random dice;
static char noise[2 * LONGEST_INPUT];
static unsigned stops_heard;

static size_t below(size_t bound) {
    return random_below(&dice, (uint32_t)bound);
}

static struct flight plan(void) {
    static const char *const stoppable[] = {"echo", "sleep_until_stopped", "block_until_stopped", "hang"};
    const precedo_call echo = {"echo", noise + below(LONGEST_INPUT), below(below(20) ? 100 : LONGEST_INPUT)};
    const size_t draw = below(200);
    if (draw == 0) return (struct flight){.call = {"die", "9", 1}, .fate = CRASHES};
    if (draw < 40) return (struct flight){.call = {.handler = "tell_stop"}, .fate = SEES_NO_STOP};
    if (draw < 80)
        return (struct flight){.call = {stoppable[below(draw == 40 ? 4 : 3)], echo.input, echo.size},
                               .fate = IS_INTERRUPTED};
    return (struct flight){.call = echo, .fate = ECHOES};
}

static void check(const struct flight *flight) {
    void *result = NULL;
    const precedo_status status = precedo_future_get_for(flight->future, PATIENCE, &result);
    const precedo_bytes *const output = result;
    if (flight->fate == CRASHES) {
        REQUIRE(precedo_future_error(flight->future) == PRECEDO_CHILD_DIED);
    } else if (flight->fate == SEES_NO_STOP) {
        REQUIRE(status == PRECEDO_OK && strcmp(output->data, "0") == 0);
    } else if (flight->fate == IS_INTERRUPTED && status == PRECEDO_CANCELLED) {
        stops_heard += output && strcmp(flight->call.handler, "echo") != 0;
    } else {
        REQUIRE_OK(status);
        REQUIRE(output->size == flight->call.size &&
                memcmp(output->data, flight->call.input, output->size) == 0);
    }
    precedo_future_release(flight->future);
}

static void run_round(precedo_processes *processes) {
    struct flight flights[IN_FLIGHT];
    for (int i = 0; i < IN_FLIGHT; i++) {
        flights[i] = plan();
        const precedo_job job = {.priority = (int)below(3) - 1};
        REQUIRE_OK(precedo_processes_submit(processes, &flights[i].call, &job, &flights[i].future));
    }
    for (int i = 0; i < IN_FLIGHT; i++) {
        if (flights[i].fate != IS_INTERRUPTED) continue;
        precedo_future_get_for(flights[i].future, PRECEDO_US(below(100)), NULL);
        precedo_future_cancel(flights[i].future, true);
    }
    for (int i = 0; i < IN_FLIGHT; i++) check(&flights[i]);
}

/* Needs a program that is its own child, as this one is. */
static void map_on_a_temporary_set(void) {
    precedo_call calls[] = {{"square_but_13", "12", 2}, {"square_but_13", "13", 2}};
    precedo_map_results *results = NULL;
    const precedo_map_options options = {.inputs = calls, .count = 2, .keep_going = true};
    REQUIRE_STATUS(precedo_processes_map(NULL, &options, &results), PRECEDO_FAILED);
    REQUIRE(strcmp(((const precedo_bytes *)results->values[0])->data, "144") == 0);
    REQUIRE(results->failure_count == 1 && results->failures[0].code == PRECEDO_CHILD_DIED);
    precedo_map_results_free(results);
}

/* The argument is the least number of rounds. */
int main(int argc, char **argv) {
    precedo_child_main(test_handlers);
    const unsigned long rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000;
    for (size_t i = 0; i < sizeof noise; i++) noise[i] = (char)below(128);

    const precedo_processes_options options = {
        .executor = &(precedo_executor_options){.workers = 2, .urgent_workers = 1},
        .grace = PRECEDO_MS(20),
        .start_limit = PATIENCE,
        .recycle_after = 300};
    precedo_processes *processes = NULL;
    REQUIRE_OK(precedo_processes_create(&options, &processes));
    for (unsigned long round = 0; round < 100 * rounds && (round < rounds || !stops_heard); round++)
        run_round(processes);
    REQUIRE_OK(precedo_processes_destroy(processes));
    REQUIRE(stops_heard > 0);
    map_on_a_temporary_set();
    REQUIRE(waitpid(-1, NULL, WNOHANG) == -1);
    printf("%u handlers heard a stop request\n", stops_heard);
    return 0;
}
