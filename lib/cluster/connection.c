#include "cluster/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <hiredis/hiredis.h>
#include <stdio.h>

#include "cluster/error.h"
#include "cluster/waiting.h"

#define MOST_WORDS 6

struct span reply_text(struct reply reply) {
    return reply.redis && reply.redis->str ? (struct span){reply.redis->str, reply.redis->len} : span_of("");
}

struct span reply_part(struct reply reply, size_t index) {
    return reply_text((struct reply){index < reply.redis->elements ? reply.redis->element[index] : NULL});
}

void reply_free(struct reply reply) {
    freeReplyObject(reply.redis);
}

void connection_close(struct connection *connection) {
    redisFree(connection->redis);
    *connection = (struct connection){.endpoint = connection->endpoint};
}

int connection_descriptor(const struct connection *connection) {
    return connection->redis ? connection->redis->fd : -1;
}

void connection_check(struct connection *connection) {
    if (connection->redis && wait_for_input(connection->redis->fd, 0)) connection_close(connection);
}

static precedo_status fail(struct connection *connection, precedo_status status, const char *what,
                           const char *why, char *error) {
    error_write(error, "the server at %s %s%s", connection->endpoint->url.place, what, why);
    connection_close(connection);
    return status;
}

precedo_status connection_timed_out(struct connection *connection, char *error) {
    return fail(connection, PRECEDO_UNREACHABLE, "did not answer in time", "", error);
}

precedo_status connection_garbled(struct connection *connection, char *error) {
    return fail(connection, PRECEDO_UNSUPPORTED, "does not answer as Redis or Valkey would", "", error);
}

static precedo_status run_out_of_memory(struct connection *connection, char *error) {
    connection_close(connection);
    return out_of_memory(error);
}

static precedo_status broke(struct connection *connection, char *error) {
    const redisContext *const redis = connection->redis;
    if (!redis || redis->err == REDIS_ERR_OOM) return run_out_of_memory(connection, error);
    if (redis->err == REDIS_ERR_PROTOCOL) return connection_garbled(connection, error);
    return fail(connection, PRECEDO_UNREACHABLE, "cannot be reached: ", redis->errstr, error);
}

/* Redis 6 wraps a script's errors in words of its own, so these are looked for anywhere in the text. */
static const struct refusal {
    const char *sign;
    precedo_status status;
    const char *meaning;
} refusals[] = {
    {"FORMAT ", PRECEDO_UNSUPPORTED, "has data that cannot be used: "},
    {"NOAUTH", PRECEDO_DENIED, "needs a password: "},
    {"NOPERM", PRECEDO_DENIED, "does not allow this user enough: "},
    {"user executing the script", PRECEDO_DENIED, "does not allow this user enough: "},
    {"ACL failure", PRECEDO_DENIED, "does not allow this user enough: "},
    {"DENIED", PRECEDO_DENIED, "refuses this client: "},
    {"OOM ", PRECEDO_FULL, "is full: "},
    {"MISCONF", PRECEDO_FULL, "cannot write to its disk: "},
    {"max number of clients", PRECEDO_FULL, "has no connection to spare: "},
    {"DB index", PRECEDO_INVALID, "has no such database: "},
    {"MOVED ", PRECEDO_UNSUPPORTED, "is the wrong shard for this queue: "},
    {"NOSCRIPT", PRECEDO_UNREACHABLE, "has dropped its scripts: "},
    {"Function not found", PRECEDO_UNREACHABLE, "has dropped its scripts: "},
    {"LOADING", PRECEDO_UNREACHABLE, "is not ready: "},
    {"BUSY ", PRECEDO_UNREACHABLE, "is not ready: "},
    {"TRYAGAIN", PRECEDO_UNREACHABLE, "is not ready: "},
    {"CLUSTERDOWN", PRECEDO_UNREACHABLE, "is not ready: "},
    {"MASTERDOWN", PRECEDO_UNREACHABLE, "is not ready: "},
    {"NOREPLICAS", PRECEDO_UNREACHABLE, "is not ready: "},
    {"READONLY", PRECEDO_UNREACHABLE, "is a replica: "},
    {"UNBLOCKED", PRECEDO_UNREACHABLE, "is a replica: "},
    {"", PRECEDO_UNSUPPORTED, "refused a command: "},
};

static precedo_status refused(struct connection *connection, const char *text, char *error) {
    const struct refusal *refusal = refusals;
    while (!strstr(text, refusal->sign)) refusal++;
    return fail(connection, refusal->status, refusal->meaning, text, error);
}

static precedo_status put(struct connection *connection, int count, const char **words, const size_t *sizes,
                          char *error) {
    if (redisAppendCommandArgv(connection->redis, count, words, sizes) == REDIS_OK) return PRECEDO_OK;
    return broke(connection, error);
}

precedo_status connection_put_command(struct connection *connection, const char *const *words, char *error) {
    const char *copies[MOST_WORDS];
    int count = 0;
    for (; count < MOST_WORDS && words[count]; count++) copies[count] = words[count];
    return put(connection, count, copies, NULL, error);
}

precedo_status connection_put_script(struct connection *connection, enum script script,
                                     const struct packer *request, char *error) {
    static const char *const names[] = {
        [SCRIPT_CENSUS] = "census", [SCRIPT_SUBMIT] = "submit", [SCRIPT_WATCH] = "watch",
        [SCRIPT_STEER] = "steer",   [SCRIPT_TICK] = "tick",     [SCRIPT_EXCHANGE] = "exchange",
    };
    if (request->failed) return run_out_of_memory(connection, error);
    const char *words[MOST_WORDS] = {
        "FCALL",       script == SCRIPT_SUBMIT ? library_adding_function : library_function,
        "1",           connection->endpoint->key,
        names[script], request->data ? request->data : ""};
    if (!connection->has_library) {
        words[0] = connection->has_script ? "EVALSHA" : "EVAL";
        words[1] = connection->has_script ? script_sha1 : script_text;
        connection->has_script = true;
    }
    size_t sizes[MOST_WORDS] = {[MOST_WORDS - 1] = request->size};
    for (size_t i = 0; i < MOST_WORDS - 1; i++) sizes[i] = strlen(words[i]);
    return put(connection, MOST_WORDS, words, sizes, error);
}

precedo_status connection_flush(struct connection *connection, char *error) {
    for (int done = 0; !done;)
        if (redisBufferWrite(connection->redis, &done) != REDIS_OK) return broke(connection, error);
    return PRECEDO_OK;
}

precedo_status connection_read(struct connection *connection, char *error) {
    return redisBufferRead(connection->redis) == REDIS_OK ? PRECEDO_OK : broke(connection, error);
}

static precedo_status take_any(struct connection *connection, struct reply *reply, char *error) {
    void *taken = NULL;
    const int outcome = redisGetReplyFromReader(connection->redis, &taken);
    reply->redis = taken;
    return outcome == REDIS_OK ? PRECEDO_OK : broke(connection, error);
}

/* The socket's own timeout would start again after each signal, so the waiting is done here. */
static precedo_status await_any(struct connection *connection, struct reply *reply, char *error) {
    precedo_status status = connection_flush(connection, error);
    while (status == PRECEDO_OK && (status = take_any(connection, reply, error)) == PRECEDO_OK &&
           !reply->redis)
        status = wait_for_input(connection->redis->fd, deadline_after(connection->endpoint->timeout))
                     ? connection_read(connection, error)
                     : connection_timed_out(connection, error);
    return status;
}

static bool is_error(struct reply reply) {
    return reply.redis && reply.redis->type == REDIS_REPLY_ERROR;
}

static precedo_status screen(struct connection *connection, struct reply *reply, char *error) {
    if (!is_error(*reply)) return PRECEDO_OK;
    const precedo_status status = refused(connection, reply->redis->str, error);
    reply_free(*reply);
    reply->redis = NULL;
    return status;
}

precedo_status connection_take(struct connection *connection, struct reply *reply, char *error) {
    const precedo_status status = take_any(connection, reply, error);
    return status == PRECEDO_OK ? screen(connection, reply, error) : status;
}

precedo_status connection_await(struct connection *connection, struct reply *reply, char *error) {
    const precedo_status status = await_any(connection, reply, error);
    return status == PRECEDO_OK ? screen(connection, reply, error) : status;
}

/* A server that does not know AUTH repeats its arguments, so its words are never passed on. */
static precedo_status login_refused(struct connection *connection, const char *text, char *error) {
    if (strstr(text, "max number of clients"))
        return fail(connection, PRECEDO_FULL, "has no connection to spare", "", error);
    if (strstr(text, "without any password configured"))
        return fail(connection, PRECEDO_DENIED, "has no password, but the URL gives one", "", error);
    return fail(connection, PRECEDO_DENIED, "refused the user name or the password", "", error);
}

static precedo_status log_in(struct connection *connection, char *error) {
    const struct url *const url = &connection->endpoint->url;
    const char *const with_user[] = {"AUTH", url->user, url->password, NULL};
    const char *const without_user[] = {"AUTH", url->password, NULL};
    struct reply reply = {0};
    precedo_status status = connection_put_command(connection, url->user ? with_user : without_user, error);
    if (status == PRECEDO_OK) status = await_any(connection, &reply, error);
    if (is_error(reply)) status = login_refused(connection, reply.redis->str, error);
    reply_free(reply);
    return status;
}

/* This also shows that the server will talk, before a long request that it might hang up on unread. */
static precedo_status select_database(struct connection *connection, char *error) {
    char number[16];
    snprintf(number, sizeof number, "%d", connection->endpoint->url.database);
    struct reply reply = {0};
    precedo_status status =
        connection_put_command(connection, (const char *[]){"SELECT", number, NULL}, error);
    if (status == PRECEDO_OK) status = connection_await(connection, &reply, error);
    reply_free(reply);
    return status;
}

/* A new connection may be to a restarted server. A refusal only means that EVAL has to do. */
static precedo_status load_library(struct connection *connection, char *error) {
    struct reply reply = {0};
    precedo_status status =
        connection_put_command(connection, (const char *[]){"FUNCTION", "LOAD", library_text, NULL}, error);
    if (status == PRECEDO_OK) status = await_any(connection, &reply, error);
    if (status == PRECEDO_OK)
        connection->has_library = !is_error(reply) || strstr(reply.redis->str, "already exists");
    reply_free(reply);
    return status;
}

static precedo_status dial(struct connection *connection, char *error) {
    const struct url *const url = &connection->endpoint->url;
    const precedo_duration timeout = connection->endpoint->timeout;
    const int64_t microseconds =
        (timeout < PRECEDO_SECONDS(86400) ? timeout : PRECEDO_SECONDS(86400)) / 1000 + 1;
    const struct timeval limit = {.tv_sec = microseconds / 1000000, .tv_usec = microseconds % 1000000};

    const instant deadline = deadline_after(timeout);
    do {
        connection_close(connection);
        errno = 0;
        connection->redis = url->path ? redisConnectUnixWithTimeout(url->path, limit)
                                      : redisConnectWithTimeout(url->host, url->port, limit);
    } while (connection->redis && connection->redis->err && errno == EINTR && clock_now() < deadline);

    redisContext *const redis = connection->redis;
    if (redis && redis->err && (errno == EMFILE || errno == ENFILE)) {
        connection_close(connection);
        return out_of_descriptors(error);
    }
    if (!redis || redis->err || redisSetTimeout(redis, limit) != REDIS_OK) return broke(connection, error);
    /* Keep-alive is how a subscriber, which never sends, learns that its server is gone. */
    if (url->host && redisEnableKeepAlive(redis) != REDIS_OK) return broke(connection, error);
    fcntl(redis->fd, F_SETFD, FD_CLOEXEC);
    return PRECEDO_OK;
}

precedo_status connection_open(struct connection *connection, char *error) {
    if (connection->redis) return PRECEDO_OK;
    const struct endpoint *const endpoint = connection->endpoint;
    precedo_status status = dial(connection, error);
    if (status == PRECEDO_OK && endpoint->url.tls)
        status = tls_start(endpoint->tls, connection->redis, endpoint->url.host, error);
    if (status == PRECEDO_OK && endpoint->url.password) status = log_in(connection, error);
    if (status == PRECEDO_OK) status = select_database(connection, error);
    if (status == PRECEDO_OK) status = load_library(connection, error);
    if (status != PRECEDO_OK) connection_close(connection);
    return status;
}

precedo_status connection_run(struct connection *connection, enum script script, const struct packer *request,
                              struct reply *reply, char *error) {
    *reply = (struct reply){0};
    precedo_status status = connection_open(connection, error);
    if (status == PRECEDO_OK) status = connection_put_script(connection, script, request, error);
    return status == PRECEDO_OK ? connection_await(connection, reply, error) : status;
}
