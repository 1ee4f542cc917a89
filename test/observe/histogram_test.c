#include <criterion/criterion.h>
#include <stdlib.h>

#include "observe/histogram.h"

TestSuite(histogram, .timeout = 60);

static struct tally tally_of(const struct histogram *histogram) {
    struct tally tally = {0};
    tally_add(&tally, histogram);
    return tally;
}

Test(histogram, a_percentile_is_within_seven_percent_at_every_scale) {
    for (precedo_duration time = 1; time < PRECEDO_SECONDS(86400); time += time / 37 + 1) {
        struct histogram histogram = {0};
        histogram_record(&histogram, time);
        histogram_record(&histogram, time * 2);
        const struct tally tally = tally_of(&histogram);
        const precedo_times times = tally_summary(&tally);
        if (llabs(times.p50 - time) * 100 > time * 7) cr_assert_fail("%ld came back as %ld", time, times.p50);
        if (times.max != time * 2) cr_assert_fail("the longest of %ld", time);
    }
}

Test(histogram, percentiles_pick_the_right_ranks) {
    struct histogram histogram = {0};
    for (int i = 1; i <= 1000; i++)
        histogram_record(&histogram, 1 + (i > 500) + (i > 900) + (i > 990) + (i > 999));
    const struct tally tally = tally_of(&histogram);
    const precedo_times times = tally_summary(&tally);
    cr_assert(times.count == 1000 && times.p50 == 1 && times.p90 == 2 && times.p99 == 3 && times.p999 == 4 &&
              times.max == 5);
}

Test(histogram, a_limit_includes_its_own_value) {
    struct histogram histogram = {0};
    const precedo_duration times[] = {
        0, 1024, 1025, PRECEDO_FOREVER / 2, PRECEDO_FOREVER / 2, PRECEDO_FOREVER, PRECEDO_FOREVER};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) histogram_record(&histogram, times[i]);
    const struct tally tally = tally_of(&histogram);
    cr_assert_eq(tally_count_up_to(&tally, 1024), 2);
    cr_assert_eq(tally_count_up_to(&tally, 2048), 3);
    cr_assert(tally.sum > 0x1p64, "the sum does not wrap");
}
