add_library(bench_empty SHARED empty.c)
bench_add_suite(overhead suite.c)
bench_add_precedo(overhead SOURCES workloads.c LINK bench_empty)
