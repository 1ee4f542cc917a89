bench_add_suite(process suite.c)
bench_add_program(process-precedo SOURCES workloads.c LINK precedo::precedo)
