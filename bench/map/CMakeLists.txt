bench_add_suite(map suite.c)

# Each contender is the same workloads, linked with its own implementation of loop.h.
add_library(map_workloads OBJECT workloads.c)
target_link_libraries(map_workloads PUBLIC bench_harness)
bench_add_precedo(map SOURCES precedo.c LINK map_workloads)
bench_add_program(map-serial SOURCES serial.c LINK map_workloads)

find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND)
    bench_add_program(map-openmp SOURCES openmp.c LINK map_workloads OpenMP::OpenMP_C)
endif()
if(TARGET PkgConfig::peer_tbb)
    bench_add_program(map-tbb SOURCES tbb.cpp LINK map_workloads PkgConfig::peer_tbb)
endif()
find_library(PTHREADPOOL_LIBRARY pthreadpool)
if(PTHREADPOOL_LIBRARY)
    bench_add_program(map-pthreadpool SOURCES pthreadpool.c LINK map_workloads ${PTHREADPOOL_LIBRARY})
endif()
