bench_add_suite(operations suite.c)
bench_add_precedo(operations SOURCES compose.c futures.c jobs.c observe.c scene.c)
