/* The message that goes with a status. */
#ifndef PRECEDO_CLUSTER_ERROR_H
#define PRECEDO_CLUSTER_ERROR_H

#include <precedo/cluster.h>

/* `error` is NULL or has PRECEDO_ERROR_SIZE bytes. */
void error_write(char *error, const char *format, ...) PRECEDO_PRINTF(2, 3);

/* Writes the message and yields `status`. A macro, so that the compiler sees which status that is. */
#define explain(error, status, ...) (error_write(error, __VA_ARGS__), (status))

static inline void error_clear(char *error) {
    if (error) *error = '\0';
}

static inline precedo_status out_of_memory(char *error) {
    return explain(error, PRECEDO_NO_RESOURCES, "out of memory");
}

static inline precedo_status out_of_descriptors(char *error) {
    return explain(error, PRECEDO_NO_RESOURCES, "out of descriptors or memory");
}

static inline precedo_status inherited(char *error) {
    return explain(error, PRECEDO_FORKED, "the cluster belongs to the parent process");
}

static inline precedo_status unknown_field(char *error) {
    return explain(error, PRECEDO_INVALID, "a field is set that this release of the library does not know");
}

#endif
