bench_add_suite(server suite.c)
