/* The executable that the tests start, as a child or as a host. Its argument picks the part. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "process/handlers.h"

static precedo_status create_own(const char *part, precedo_processes **processes) {
    char error[PRECEDO_ERROR_SIZE];
    const precedo_processes_options options = {.executor = &(precedo_executor_options){.workers = 2},
                                               .arguments = (const char *[]){part, NULL},
                                               .error = error};
    const precedo_status status = precedo_processes_create(&options, processes);
    if (status != PRECEDO_OK) printf("%s\n", error);
    return status;
}

/* Has one child hang and leaves the other idle, prints "ready", and waits to be killed. */
static int be_host(const char *childrens_part) {
    precedo_processes *processes = NULL;
    precedo_future *hung = NULL;
    const precedo_call call = {.handler = strcmp(childrens_part, "nobody") == 0 ? "hang_as_nobody" : "hang"};
    if (create_own(childrens_part, &processes) != PRECEDO_OK ||
        precedo_processes_submit(processes, &call, NULL, &hung) != PRECEDO_OK)
        return EXIT_FAILURE;
    while (precedo_future_progress(hung) != UNDER_WAY) usleep(1000);
    puts("ready");
    fflush(stdout);
    for (;;) pause();
}

static _Noreturn void stall(void) {
    puts("ready");
    fflush(stdout);
    for (;;) pause();
}

static void hang_at_exit(void) {
    for (;;) pause();
}

static void say_goodbye(void) {
    puts("goodbye");
}

int main(int argc, char **argv) {
    const char *const part = argc > 1 ? argv[1] : "serve";
    precedo_processes *processes = NULL;
    if (strcmp(part, "forget") == 0) return (int)create_own(part, &processes);
    if (strcmp(part, "stall") == 0) stall();
    if (strcmp(part, "need-file") == 0 && access(argv[2], F_OK) != 0) return 5;
    if (strcmp(part, "stall-for-file") == 0 && unlink(argv[2]) == 0) pause();
    if (strcmp(part, "hang-at-exit") == 0) atexit(hang_at_exit);
    if (strcmp(part, "say-goodbye") == 0) atexit(say_goodbye);

    precedo_child_main(test_handlers);
    return strcmp(part, "host") == 0 ? be_host(argv[2]) : EXIT_FAILURE;
}
