#include "cluster/redis.h"

#include <arpa/inet.h>
#include <ftw.h>
#include <hiredis/hiredis.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/require.h"

#define MOST_WORDS 48

pid_t spawn(const char *const *words) {
    const pid_t parent = getpid();
    const pid_t pid = fork();
    REQUIRE(pid >= 0);
    if (pid > 0) return pid;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent) execvp(words[0], (char *const *)words);
    _exit(127);
}

void slay(pid_t pid) {
    REQUIRE(kill(pid, SIGKILL) == 0);
    REQUIRE(waitpid(pid, NULL, 0) == pid);
}

int bind_loopback(int *port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    const int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    REQUIRE(bind(descriptor, (struct sockaddr *)&address, size) == 0);
    REQUIRE(getsockname(descriptor, (struct sockaddr *)&address, &size) == 0);
    *port = ntohs(address.sin_port);
    return descriptor;
}

static bool answers(const struct redis *redis) {
    if (waitpid(redis->pid, NULL, WNOHANG) != 0)
        require_failed(__FILE__, __LINE__, "the server did not start: is it installed? See %s",
                       redis->folder);
    redisContext *const context = redisConnectUnix(redis->socket);
    redisReply *const reply = context->err ? NULL : redisCommand(context, "PING");
    const bool ready = reply && strncmp(reply->str, "LOADING", 7) != 0;
    freeReplyObject(reply);
    redisFree(context);
    return ready;
}

void redis_restart(struct redis *redis) {
    const char *const program = getenv("REDIS_SERVER");
    const char *words[MOST_WORDS] = {program ? program : "redis-server",
                                     "--port",
                                     "0",
                                     "--bind",
                                     "127.0.0.1",
                                     "--unixsocket",
                                     redis->socket,
                                     "--dir",
                                     redis->folder,
                                     "--logfile",
                                     "log",
                                     "--save",
                                     ""};
    size_t count = 0;
    while (words[count]) count++;
    for (const char *const *setting = redis->settings; setting && *setting; setting++)
        words[count++] = *setting;
    redis->pid = spawn(words);
    AWAIT(answers(redis));
}

void redis_create(struct redis *redis, const char *const *settings) {
    *redis = (struct redis){.settings = settings, .folder = "/tmp/precedo-test-XXXXXX"};
    REQUIRE(mkdtemp(redis->folder));
    snprintf(redis->socket, sizeof redis->socket, "%s/socket", redis->folder);
    redis_restart(redis);
}

void redis_kill(struct redis *redis) {
    if (redis->pid) slay(redis->pid);
    redis->pid = 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void redis_destroy(struct redis *redis) {
    redis_kill(redis);
    REQUIRE(nftw(redis->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
}

static redisReply *command(const struct redis *redis, const char *const *words) {
    int count = 0;
    while (words[count]) count++;
    redisContext *const context = redisConnectUnix(redis->socket);
    redisReply *const reply = redisCommandArgv(context, count, (const char **)words, NULL);
    if (!reply || reply->type == REDIS_REPLY_ERROR)
        require_failed(__FILE__, __LINE__, "%s: %s", words[0], reply ? reply->str : context->errstr);
    redisFree(context);
    return reply;
}

long long redis_do(const struct redis *redis, const char *const *words) {
    redisReply *const reply = command(redis, words);
    const long long number = reply->integer + (long long)reply->elements;
    freeReplyObject(reply);
    return number;
}

long long redis_info(const struct redis *redis, const char *field) {
    redisReply *const reply = command(redis, WORDS("INFO", "all"));
    const char *const found = strstr(reply->str, field);
    const long long number = found ? strtoll(found + strlen(field), NULL, 10) : 0;
    freeReplyObject(reply);
    return number;
}
