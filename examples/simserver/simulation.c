#include "simulation.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>

#include "model/soil_water.h"

simulation_input simulation_encode(const simulation *wanted) {
    simulation_input input;
    input.size = (size_t)snprintf(input.text, sizeof input.text,
                                  "{\"field\":%" PRIu32 ",\"seed\":%" PRIu64 ",\"cpu_ns\":%" PRId64 "}",
                                  wanted->field, wanted->seed, wanted->cpu_time);
    return input;
}

static bool decode(const void *input, size_t size, simulation *wanted) {
    json_int_t field = 0;
    json_int_t seed = 0;
    json_int_t cpu_ns = 0;
    json_t *object = json_loadb(input, size, 0, NULL);
    int failed = json_unpack(object, "{sI sI sI}", "field", &field, "seed", &seed, "cpu_ns", &cpu_ns);
    json_decref(object);
    *wanted = (simulation){.field = (uint32_t)field, .seed = (uint64_t)seed, .cpu_time = cpu_ns};
    return !failed;
}

static bool still_wanted(void *context, double progress) {
    (void)context;
    precedo_set_progress(progress);
    return !precedo_stop_requested();
}

static int simulate(void *context, const void *input, size_t size, precedo_bytes **output) {
    (void)context;
    simulation wanted;
    if (!decode(input, size, &wanted)) return precedo_fail(EINVAL, "the input is not a simulation");

    soil_run run = soil_run_start(wanted.field, wanted.seed);
    if (!soil_run_for_cpu_time(&run, wanted.cpu_time, still_wanted, NULL)) return ECANCELED;

    const soil_balance year = soil_run_yearly_mean(&run);
    *output = precedo_bytes_format("{\"field\":%" PRIu32 ",\"years\":%" PRId64 ",\"rain_mm\":%.1f,"
                                   "\"runoff_mm\":%.1f,\"evapotranspiration_mm\":%.1f,\"drainage_mm\":%.1f,"
                                   "\"stress_days\":%.1f}",
                                   wanted.field, run.years, year.rain, year.runoff, year.evapotranspiration,
                                   year.drainage, year.stress_days);
    return *output ? 0 : precedo_fail(ENOMEM, "out of memory");
}

const precedo_handler simulation_handlers[] = {{.name = SIMULATION_HANDLER, .run = simulate}, {0}};
