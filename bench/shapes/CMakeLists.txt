bench_add_suite(inputs suite.c)
bench_add_suite(shapes suite.c)
bench_add_pools(shapes workloads.c)
