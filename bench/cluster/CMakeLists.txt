bench_add_suite(cluster suite.c)
if(TARGET precedo_cluster)
    bench_add_program(cluster-precedo SOURCES workloads.c LINK precedo::cluster)
endif()
