#include "process/handlers.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "process/channel.h"

/* Most have no use for some of their four parameters. */
#define UNUSED __attribute__((unused))
#define HANDLER(name)                                                                                        \
    static int name(UNUSED void *context, UNUSED const void *input, UNUSED size_t size,                      \
                    UNUSED precedo_bytes **output)

static int number_in(const void *text) {
    return (int)strtol(text, NULL, 10);
}

static int answer(precedo_bytes **output, long number) {
    *output = precedo_bytes_format("%ld", number);
    return *output ? 0 : ENOMEM;
}

HANDLER(echo) {
    if ((uintptr_t)input % _Alignof(max_align_t) != 0) return precedo_fail(EFAULT, "misaligned");
    if (((const char *)input)[size] != '\0') return precedo_fail(EFAULT, "unterminated");
    if (size > 0) *output = precedo_bytes_create(input, size);
    return 0;
}

HANDLER(shorten) {
    *output = precedo_bytes_create(input, size);
    (*output)->size /= 2;
    return 0;
}

HANDLER(overflow) {
    *output = precedo_bytes_create(NULL, PRECEDO_MAX_PAYLOAD + 1);
    return 0;
}

HANDLER(tell_context) {
    *output = precedo_bytes_format("%s", (const char *)context);
    return 0;
}

HANDLER(fail) {
    *output = precedo_bytes_format("so far");
    return precedo_fail(EDOM, "%s", (const char *)input);
}

HANDLER(fail_silently) {
    return 7;
}

HANDLER(fail_until_attempt) {
    if ((int)precedo_attempt() < number_in(input)) return precedo_fail(EAGAIN, "not yet");
    return answer(output, precedo_attempt());
}

HANDLER(tell_stop) {
    return answer(output, precedo_stop_requested());
}

HANDLER(tell_worker) {
    return answer(output, precedo_worker_index());
}

HANDLER(sleep_until_stopped) {
    precedo_set_progress(UNDER_WAY);
    return answer(output, precedo_sleep(PRECEDO_FOREVER));
}

HANDLER(poll_until_stopped) {
    precedo_set_progress(UNDER_WAY);
    while (!precedo_stop_requested()) usleep(100);
    return answer(output, PRECEDO_CANCELLED);
}

static void post(void *semaphore) {
    sem_post(semaphore);
}

HANDLER(block_until_stopped) {
    sem_t stopped;
    sem_init(&stopped, 0, 0);
    precedo_on_stop(post, &stopped);
    precedo_set_progress(UNDER_WAY);
    while (sem_wait(&stopped) != 0) {
    }
    precedo_on_stop(NULL, NULL);
    return answer(output, PRECEDO_CANCELLED);
}

static int square_of(void *arg, void **result) {
    *result = (void *)((intptr_t)arg * (intptr_t)arg);
    return 0;
}

HANDLER(use_threads) {
    precedo_executor *executor = NULL;
    precedo_future *future = NULL;
    void *square = NULL;
    if (precedo_executor_create(NULL, &executor) == PRECEDO_OK &&
        precedo_submit(executor, PRECEDO_NORMAL, square_of, (void *)9, &future) == PRECEDO_OK)
        precedo_future_get(future, &square);
    precedo_future_release(future);
    precedo_executor_destroy(executor);
    return answer(output, precedo_should_yield() ? -1 : (intptr_t)square);
}

/* The rest make sense only in a child. */

HANDLER(hang) {
    precedo_set_progress(UNDER_WAY);
    for (;;) pause();
    return 0;
}

HANDLER(hang_as_nobody) {
    return setgid(65534) == 0 ? hang(context, input, size, output) : errno;
}

/* A sanitizer would turn a fault into an exit code, and a core file would only be litter. */
static int die_of(int signal_number) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(signal_number, SIG_DFL);
    return raise(signal_number);
}

HANDLER(die) {
    return die_of(number_in(input));
}

HANDLER(die_until_attempt) {
    return (int)precedo_attempt() < number_in(input) ? die_of(SIGSEGV) : answer(output, precedo_attempt());
}

HANDLER(square_but_13) {
    const long number = number_in(input);
    return number == 13 ? die_of(SIGABRT) : answer(output, number * number);
}

HANDLER(leave) {
    _exit(number_in(input));
}

HANDLER(end_thread) {
    pthread_exit(NULL);
}

HANDLER(lose_memory) {
    return setrlimit(RLIMIT_AS, &(struct rlimit){0});
}

HANDLER(count_calls) {
    static long calls;
    return answer(output, ++calls);
}

HANDLER(tell_pid) {
    return answer(output, getpid());
}

HANDLER(tell_nice) {
    return answer(output, getpriority(PRIO_PROCESS, 0));
}

HANDLER(tell_variable) {
    const char *const value = getenv(input);
    *output = precedo_bytes_format("%s", value ? value : "(unset)");
    return 0;
}

HANDLER(tell_directory) {
    char path[PATH_MAX];
    if (!getcwd(path, sizeof path)) return errno;
    *output = precedo_bytes_format("%s", path);
    return 0;
}

HANDLER(count_descriptors) {
    DIR *const folder = opendir("/proc/self/fd");
    if (!folder) return errno;
    long count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.' && number_in(entry->d_name) != dirfd(folder);
    closedir(folder);
    return answer(output, count);
}

HANDLER(hears_signal) {
    sigset_t blocked;
    struct sigaction action;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    sigaction(number_in(input), NULL, &action);
    return answer(output, !sigismember(&blocked, number_in(input)) && action.sa_handler == SIG_DFL);
}

HANDLER(print) {
    printf("%s", (const char *)input);
    return answer(output, getchar());
}

HANDLER(close_everything) {
    closefrom(0);
    return 0;
}

HANDLER(start_sleeper) {
    pid_t sleeper = 0;
    char *const argv[] = {(char *)"sleep", (char *)"100", NULL};
    const int error = posix_spawnp(&sleeper, argv[0], NULL, NULL, argv, environ);
    return error ? error : answer(output, sleeper);
}

static void *find_mailbox(void) {
    FILE *const maps = fopen("/proc/self/maps", "re");
    if (!maps) return NULL;
    char line[512];
    void *mailbox = NULL;
    while (!mailbox && fgets(line, sizeof line, maps))
        if (strstr(line, "memfd:precedo")) mailbox = (void *)strtoul(line, NULL, 16);
    fclose(maps);
    return mailbox;
}

/* What a wild pointer might do: fills the channel with the given byte. */
HANDLER(scribble) {
    void *const mailbox = find_mailbox();
    if (!mailbox) return ENOENT;
    memset(mailbox, number_in(input), sizeof(struct mailbox));
    return hang(context, input, size, output);
}

static char the_context[] = "the context";

#define ENTRY(name)                                                                                          \
    { #name, name, the_context }

/* clang-format off */
const precedo_handler test_handlers[] = {
    ENTRY(echo), ENTRY(shorten), ENTRY(overflow), ENTRY(tell_context), ENTRY(fail), ENTRY(fail_silently),
    ENTRY(fail_until_attempt), ENTRY(tell_stop), ENTRY(tell_worker), ENTRY(sleep_until_stopped),
    ENTRY(poll_until_stopped), ENTRY(block_until_stopped), ENTRY(hang), ENTRY(die), ENTRY(die_until_attempt),
    ENTRY(square_but_13), ENTRY(leave), ENTRY(count_calls), ENTRY(tell_pid), ENTRY(tell_nice),
    ENTRY(tell_variable), ENTRY(tell_directory), ENTRY(count_descriptors), ENTRY(hears_signal), ENTRY(print),
    ENTRY(close_everything), ENTRY(start_sleeper), ENTRY(scribble), ENTRY(use_threads),
    ENTRY(lose_memory), ENTRY(end_thread), ENTRY(hang_as_nobody), {0},
};
/* clang-format on */
