/* A real server, on a Unix socket in a temporary folder. It dies with the thread that started it. */
#ifndef PRECEDO_TEST_CLUSTER_REDIS_H
#define PRECEDO_TEST_CLUSTER_REDIS_H

#include <sys/types.h>

struct redis {
    pid_t pid; /* 0 while it is down. */
    const char *const *settings;
    char folder[64];
    char socket[96];
};

/* A list of words that ends with NULL. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* `settings` is NULL or further arguments, and must last. */
void redis_create(struct redis *redis, const char *const *settings);
void redis_destroy(struct redis *redis);
void redis_kill(struct redis *redis);
/* Starts it again on the same files, and returns once it listens. */
void redis_restart(struct redis *redis);

/* Runs a command, which must succeed. An integer reply is returned, and an array's length; otherwise 0. */
long long redis_do(const struct redis *redis, const char *const *words);
/* The number after `field` in INFO, or 0. */
long long redis_info(const struct redis *redis, const char *field);

/* Starts a program that is killed when this thread ends. */
pid_t spawn(const char *const *words);
/* Kills it and waits for it. */
void slay(pid_t pid);

/* A socket bound to a free loopback port. Until it listens, connections to the port are refused. */
int bind_loopback(int *port);

#endif
