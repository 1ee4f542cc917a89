#include "model/soil_water.h"

#include <math.h>
#include <time.h>

enum {
    DAYS_IN_YEAR = 365,
    MIDSUMMER = 196
};

static const double wet_after_wet_day = 0.55;
static const double wet_after_dry_day = 0.20;
static const double mean_wet_day_rain = 7.0; /* mm */
static const double runoff_retention = 60.0; /* mm: the S of the curve-number method */
static const double stress_below = 0.5;      /* of capacity */

/* A number in (0, 1], from the top bits of a linear congruential generator. */
static double uniform(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)((*state >> 11) + 1) * 0x1p-53;
}

/* Wet days follow a Markov chain, and their amounts are exponential. */
static double next_rain(soil_run *run) {
    run->rained = uniform(&run->weather) <= (run->rained ? wet_after_wet_day : wet_after_dry_day);
    return run->rained ? -mean_wet_day_rain * log(uniform(&run->weather)) : 0;
}

static double runoff_from(double rain) {
    double excess = rain - 0.2 * runoff_retention;
    return excess > 0 ? excess * excess / (excess + runoff_retention) : 0;
}

/* What a well-watered crop would use, in mm. */
static double crop_demand(int day) {
    return 2.6 + 2.2 * cos(2 * M_PI * (day - MIDSUMMER) / DAYS_IN_YEAR);
}

static void simulate_day(soil_run *run, int day) {
    double rain = next_rain(run);
    double runoff = runoff_from(rain);
    double supply = fmin(1, run->water / (stress_below * run->capacity));
    double used = supply * crop_demand(day);
    double water = run->water + rain - runoff - used;

    run->water = fmin(water, run->capacity);
    run->total.rain += rain;
    run->total.runoff += runoff;
    run->total.evapotranspiration += used;
    run->total.drainage += water - run->water;
    run->total.stress_days += supply < 1 ? 1 : 0;
}

static void simulate_year(soil_run *run) {
    for (int day = 0; day < DAYS_IN_YEAR; day++) simulate_day(run, day);
    run->years++;
}

static int64_t thread_cpu_time_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

soil_run soil_run_start(uint32_t field, uint64_t weather_seed) {
    double capacity = 60 + field % 141; /* From a shallow sand to a deep loam. */
    return (soil_run){
        .capacity = capacity, .water = capacity, .weather = weather_seed ^ (uint64_t)field << 32};
}

bool soil_run_for_years(soil_run *run, int64_t years, soil_checkpoint *checkpoint, void *context) {
    while (run->years < years) {
        if (checkpoint && !checkpoint(context, (double)run->years / (double)years)) return false;
        simulate_year(run);
    }
    return true;
}

bool soil_run_for_cpu_time(soil_run *run, int64_t cpu_time_ns, soil_checkpoint *checkpoint, void *context) {
    int64_t origin = thread_cpu_time_ns() - run->cpu_time_ns;
    while (run->cpu_time_ns < cpu_time_ns) {
        if (checkpoint && !checkpoint(context, (double)run->cpu_time_ns / (double)cpu_time_ns)) return false;
        simulate_year(run);
        run->cpu_time_ns = thread_cpu_time_ns() - origin;
    }
    return true;
}

soil_balance soil_run_yearly_mean(const soil_run *run) {
    double years = fmax(1, (double)run->years);
    return (soil_balance){
        .rain = run->total.rain / years,
        .runoff = run->total.runoff / years,
        .evapotranspiration = run->total.evapotranspiration / years,
        .drainage = run->total.drainage / years,
        .stress_days = run->total.stress_days / years,
    };
}

bool soil_run_equal(const soil_run *left, const soil_run *right) {
    const soil_balance *a = &left->total;
    const soil_balance *b = &right->total;
    return left->years == right->years && left->water == right->water && a->rain == b->rain &&
           a->runoff == b->runoff && a->evapotranspiration == b->evapotranspiration &&
           a->drainage == b->drainage && a->stress_days == b->stress_days;
}
