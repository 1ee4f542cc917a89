/* How a contender tells the runner that it has no figures. Any other non-zero status is a failure. */
#ifndef BENCH_EXIT_CODES_H
#define BENCH_EXIT_CODES_H

enum {
    BENCH_EXIT_NOT_OFFERED = 77,
    BENCH_EXIT_CUT_OFF = 124,       /* also what timeout(1) gives */
    BENCH_EXIT_NOT_INSTALLED = 127, /* also what a missing command gives */
};

#endif
