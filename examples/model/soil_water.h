/* A daily soil-water balance for one field, over generated weather: the work that the examples schedule.
 *
 * The root zone is a bucket. Rain fills it, less what runs off; the crop empties it, more slowly once it is
 * dry; what it cannot hold drains away. A run averages many years of this. It knows nothing of Precedo,
 * allocates nothing, and may move between threads whenever it is stopped.
 */
#ifndef SOIL_WATER_H
#define SOIL_WATER_H

#include <stdbool.h>
#include <stdint.h>

/* Water in millimetres, and days on which the crop was short of it. */
typedef struct soil_balance {
    double rain;
    double runoff;
    double evapotranspiration;
    double drainage;
    double stress_days;
} soil_balance;

typedef struct soil_run {
    double capacity;     /* The most that the root zone holds, in mm. */
    double water;        /* What it holds now. */
    uint64_t weather;    /* The weather generator's state. */
    bool rained;         /* Yesterday. */
    soil_balance total;  /* Over all years so far. */
    int64_t years;       /* Simulated so far. */
    int64_t cpu_time_ns; /* Spent so far in soil_run_for_cpu_time. */
} soil_run;

/* Asked before each simulated year, about every 10 microseconds, with the fraction that is done.
 * Returning false stops the run. */
typedef bool soil_checkpoint(void *context, double progress);

/* A run at its start. The field's number picks its soil; equal arguments give equal results. */
soil_run soil_run_start(uint32_t field, uint64_t weather_seed);

/* These two continue the run until it has reached a total, and return true. They return false as soon as
 * the checkpoint, which may be NULL, stops them; the same call then resumes the run. */
bool soil_run_for_years(soil_run *run, int64_t years, soil_checkpoint *checkpoint, void *context);
bool soil_run_for_cpu_time(soil_run *run, int64_t cpu_time_ns, soil_checkpoint *checkpoint, void *context);

/* The mean of the years so far; zeros before the first. */
soil_balance soil_run_yearly_mean(const soil_run *run);

/* Whether two runs have arrived at exactly the same results. */
bool soil_run_equal(const soil_run *left, const soil_run *right);

#endif
