/* A suite describes a race: who runs, on which workloads, and what Precedo must reach.
 *
 * For each figure the runner has the shell run `COMMAND WORKLOAD` in the directory of the built benchmarks,
 * with $BENCH_SOURCE naming bench/ in the source tree. The command prints a `name value` line for each of its
 * figures, or exits with one of harness/exit_codes.h. A lower figure is always the better one. */
#ifndef BENCH_SUITE_H
#define BENCH_SUITE_H

#include <stdbool.h>

typedef enum bench_role {
    BENCH_PEER,    /* the fastest of these sets the ratio */
    BENCH_SUBJECT, /* Precedo; the first one in a row is judged */
    BENCH_CONTEXT, /* shown beside the others, and not counted */
    BENCH_EXTRA,   /* the same, but run only when named */
} bench_role;

typedef struct bench_contender {
    const char *name; /* one word, for the command line */
    const char *title;
    const char *command;
    bench_role role;
    const char *probe; /* optional: a shell command that fails when the contender is not installed */
} bench_contender;

/* Set one of the first three; with none, the row only informs. The baseline is the fastest peer unless one of
 * the last two names another. */
typedef struct bench_target {
    double speedup; /* at least this many times lower than the baseline */
    double within;  /* at most this many times the baseline */
    double at_most; /* a figure, in the row's unit */
    const char *of_contender;
    const char *of_row; /* the subject's own figure on an earlier row */
} bench_target;

/* Rows of a suite with the same workload and CPUs share their runs. */
typedef struct bench_row {
    const char *name; /* one word, unique among all suites */
    const char *title;
    const char *workload;
    const char *figure; /* default "ns" */
    const char *unit;   /* default: the figure's name */
    bench_target target;
    const char *contenders; /* names with spaces between; default all */
    unsigned cpus;          /* default: what the command line says */
    unsigned rounds;        /* at most this many; default no limit */
    unsigned cut_off;       /* seconds for one run; default 10 */
    bool on_request;        /* run only when named in full */
} bench_row;

/* Each list ends with an entry that has no name. */
typedef struct bench_suite {
    const char *name;
    const char *title;
    const bench_contender *contenders;
    const bench_row *rows;
    bool on_request;
} bench_suite;

/* Followed by the name of a class in java/. */
#define BENCH_JAVA "sh \"$BENCH_SOURCE/java/start.sh\" "
#define BENCH_JAVA_PROBE "test -f peers.jar && command -v java"

/* The build lists every bench_add_suite() here. */
#define BENCH_SUITE(name) extern const bench_suite name##_suite;
#include "suites.inc"
#undef BENCH_SUITE

#endif
