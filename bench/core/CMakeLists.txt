bench_add_suite(core suite.c)
bench_add_pools(core workloads.c)
