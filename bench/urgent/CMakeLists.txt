bench_add_suite(urgent suite.c)
bench_add_pools(urgent server.c workloads.c)
