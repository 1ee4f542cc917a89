/* Makes the Nth request for a resource fail, and keeps track of all that were granted. The linker's --wrap
 * sends the library's calls here. */
#ifndef PRECEDO_FAULT_FAULTS_H
#define PRECEDO_FAULT_FAULTS_H

#include <stdbool.h>
#include <stddef.h>

enum resource {
    RESOURCE_MEMORY = 1 << 0,
    RESOURCE_MAPPING = 1 << 1,
    RESOURCE_THREAD = 1 << 2,
    RESOURCE_DESCRIPTOR = 1 << 3,
    ANY_RESOURCE = (1 << 4) - 1
};

struct plan {
    unsigned resources;          /* The kinds that count. */
    unsigned long first_failure; /* From 1. */
    bool lasting;                /* Later requests fail too, until faults_end. */
};

/* Only while the process has one thread. A zeroed plan fails nothing. */
void faults_begin(struct plan chosen);

/* Ends an outage that has begun. */
void faults_end(void);

/* Lets no further request fail, whether or not one has. */
void faults_stop(void);

bool faults_struck(void);

/* Threads that were started and not joined. */
unsigned threads_held(void);

/* Calls `visit` for each block and mapping that was granted and not given back. */
void visit_memory_held(void (*visit)(enum resource kind, size_t size));

#endif
