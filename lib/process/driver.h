/* A worker's dealings with its succession of children: calls, stops, deaths and replacements. */
#ifndef PRECEDO_PROCESS_DRIVER_H
#define PRECEDO_PROCESS_DRIVER_H

#include <precedo/handler.h>

#include "process/child.h"

/* Shared by the drivers of one set, and never changed. */
struct child_rules {
    struct command command;
    precedo_duration grace;
    precedo_duration start_limit;
    uint64_t recycle_after; /* 0 for never. */
};

/* Only its worker touches it. */
struct driver {
    const struct child_rules *rules;
    int worker_index;

    struct child child;
    bool greeted;        /* The child's hello has been read. */
    instant hello_due;   /* However many calls wait for it in turn. */
    uint64_t calls_done; /* By this child. */
    uint32_t stops;      /* What the mailbox's count should be. */

    unsigned deaths_in_a_row; /* Since a call last finished. */
    instant next_start;

    /* For the wait in hand. */
    bool hears_stops;
    instant give_up_at;
    instant next_look; /* At the progress. 0 until the first sleep. */
    uint32_t progress;

    char trouble[PRECEDO_ERROR_SIZE]; /* Why there is no child. */
    bool starved;                     /* That was lack of memory, threads, processes or descriptors. */
};

/* Starts a child and waits until it is ready. False leaves no child, and the cause in `trouble`. */
bool driver_start(struct driver *driver, const struct child_rules *rules, int worker_index);

/* As precedo_processes_run(), for a call that has been checked. */
int driver_run(struct driver *driver, const precedo_call *call, precedo_bytes **output);

/* Tells the child, if there is one, to exit, and kills it if that takes longer than the grace period. */
void driver_dismiss(struct driver *driver);

#endif
