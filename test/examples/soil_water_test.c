#include <criterion/criterion.h>

#include "model/soil_water.h"

typedef struct interrupter {
    int calls;
    double progress;
} interrupter;

static bool stop_every_third_call(void *context, double progress) {
    interrupter *seen = context;
    cr_assert(progress >= seen->progress && progress < 1);
    seen->progress = progress;
    return ++seen->calls % 3 != 0;
}

Test(soil_water, water_is_conserved) {
    for (uint32_t field = 0; field < 150; field++) {
        soil_run run = soil_run_start(field, 7);
        cr_assert(soil_run_for_years(&run, 5, NULL, NULL));
        double lost = run.total.runoff + run.total.evapotranspiration + run.total.drainage;
        cr_assert_float_eq(run.capacity + run.total.rain - lost, run.water, 1e-6);
        cr_assert(run.water >= 0 && run.water <= run.capacity);
    }
}

Test(soil_water, rain_has_the_generators_mean) {
    soil_run run = soil_run_start(1, 7);
    cr_assert(soil_run_for_years(&run, 2000, NULL, NULL));
    double wet_share = 0.20 / (0.20 + (1 - 0.55));
    cr_assert_float_eq(soil_run_yearly_mean(&run).rain, 365 * wet_share * 7, 10);
}

Test(soil_water, stopping_and_resuming_changes_nothing) {
    soil_run straight = soil_run_start(3, 7);
    soil_run resumed = straight;
    soil_run other_weather = soil_run_start(3, 8);
    cr_assert(soil_run_for_years(&straight, 20, NULL, NULL));
    cr_assert(soil_run_for_years(&other_weather, 20, NULL, NULL));

    interrupter seen = {0};
    int stops = 0;
    while (!soil_run_for_years(&resumed, 20, stop_every_third_call, &seen)) stops++;

    cr_assert_eq(stops, 9);
    cr_assert(soil_run_equal(&straight, &resumed));
    cr_assert_not(soil_run_equal(&straight, &other_weather));
}

Test(soil_water, cpu_time_adds_up_over_stops) {
    const int64_t budget_ns = 5000000;
    soil_run run = soil_run_start(3, 7);
    interrupter seen = {0};
    while (!soil_run_for_cpu_time(&run, budget_ns, stop_every_third_call, &seen))
        cr_assert_lt(run.cpu_time_ns, budget_ns);

    cr_assert_geq(run.cpu_time_ns, budget_ns);
    cr_assert_gt(run.years, 0);
}
