/* What the kernel says about this process. */
#ifndef PRECEDO_TEST_PROBES_H
#define PRECEDO_TEST_PROBES_H

#include <precedo/base.h>

#define MIB ((size_t)1 << 20)

precedo_duration time_now(void);
precedo_duration time_since(precedo_duration start);

/* Sleeps: for letting a limit run out, never for ordering threads. */
void let_pass(precedo_duration duration);

/* Pins the calling thread, and those that it starts, where it is now. */
void confine_to_one_cpu(void);

size_t resident_bytes(void);

/* A joined thread lingers here for a moment, so AWAIT a lower count. */
unsigned thread_count(void);

/* Stores the ids of up to `capacity` threads whose names start with `prefix`, and returns how many exist. */
unsigned threads_named(const char *prefix, int *ids, unsigned capacity);

bool thread_is_asleep(int thread_id);

/* How many times it has gone to sleep. */
long thread_sleeps(int thread_id);

#endif
