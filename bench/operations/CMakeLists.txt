bench_add_suite(operations suite.c)
bench_add_precedo(operations SOURCES futures.c jobs.c scene.c)
