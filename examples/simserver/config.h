/* The command line. */
#ifndef SIMSERVER_CONFIG_H
#define SIMSERVER_CONFIG_H

#include <precedo/precedo.h>

typedef struct config {
    const char *host;
    unsigned port;
    bool listens; /* A node does so only if it is given a port. */
    precedo_executor_options executor;
    bool processes;
    size_t keep;
    unsigned grace_seconds;
    const char *redis;
    const char *queue;
    bool node;
} config;

/* Exits after --help, or with a message if the arguments are wrong. */
config config_parse(int argc, char **argv);

#endif
