/* The entries for a suite whose workloads were built with bench_add_pools(PROGRAM ...). */
#ifndef BENCH_CONTENDERS_H
#define BENCH_CONTENDERS_H

#include "runner/suite.h"

/* clang-format off */
#define BENCH_PEER_POOLS(program, java_class)                                                          \
    {.name = "jdk", .title = "JDK", .command = BENCH_JAVA java_class, .probe = BENCH_JAVA_PROBE},      \
    {.name = "heap", .title = "mutex + heap", .command = "./" program "-heap"},                        \
    {.name = "glib", .title = "GLib", .command = "./" program "-glib"},                                \
    {.name = "apr", .title = "APR", .command = "./" program "-apr"},                                   \
    {.name = "qt", .title = "Qt", .command = "./" program "-qt"},                                      \
    {.name = "tbb", .title = "oneTBB", .command = "./" program "-tbb"}

#define BENCH_PRECEDO(program, static_role)                                                            \
    {.name = "precedo", .title = "Precedo", .command = "./" program "-precedo", .role = BENCH_SUBJECT},\
    {.name = "static", .title = "Precedo, static", .command = "./" program "-static", .role = (static_role)}
/* clang-format on */

#endif
