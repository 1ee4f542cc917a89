add_library(simserver_harness STATIC client.c launch.c)
target_include_directories(simserver_harness PUBLIC ..)
target_compile_definitions(simserver_harness PRIVATE SIMSERVER="$<TARGET_FILE:simserver>")
target_link_libraries(simserver_harness PUBLIC precedo_test_support PkgConfig::simserver_needs)
add_dependencies(simserver_harness simserver)

# simserver_test(<name> <mode> <source>...): launch.h explains the modes.
function(simserver_test name mode)
    precedo_criterion_test(simserver_${name} SOURCES ${ARGN} LINK simserver_harness)
    target_compile_definitions(test_simserver_${name} PRIVATE MODE=${mode})
endfunction()

simserver_test(threads IN_THREADS jobs_test.c local_test.c input_test.c connection_test.c)
simserver_test(processes IN_PROCESSES jobs_test.c local_test.c processes_test.c)
if(TARGET precedo::cluster)
    simserver_test(cluster ON_A_NODE jobs_test.c cluster_test.c)
    target_compile_definitions(simserver_harness PRIVATE
        WITH_SERVER="${precedo_SOURCE_DIR}/examples/cluster/with-server.sh")
endif()
