/* What the demo and its nodes say to each other. Machines of different kinds would use text instead. */
#ifndef EXAMPLES_SIMULATION_H
#define EXAMPLES_SIMULATION_H

#include "model/soil_water.h"

#define QUEUE "soil-water"

struct question {
    uint64_t weather_seed;
    uint32_t field;
    int32_t years;
};

struct answer {
    soil_run run;
    char node[16];
};

#endif
