/* The work itself, as a handler from JSON to JSON, so that it runs alike in a thread, in a child process and
 * on another machine. Your own model goes here. */
#ifndef SIMSERVER_SIMULATION_H
#define SIMSERVER_SIMULATION_H

#include <precedo/precedo.h>

#define SIMULATION_HANDLER "soil-water"

typedef struct simulation {
    uint32_t field;
    uint64_t seed;
    precedo_duration cpu_time;
} simulation;

typedef struct simulation_input {
    char text[96];
    size_t size;
} simulation_input;

extern const precedo_handler simulation_handlers[];

simulation_input simulation_encode(const simulation *wanted);

#endif
