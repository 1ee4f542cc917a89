# These start a real redis-server, or the program that the environment names in REDIS_SERVER.
get_property(modules GLOBAL PROPERTY PRECEDO_CLUSTER_MODULES)
list(TRANSFORM modules PREPEND PkgConfig::precedo_)
precedo_add_variant(precedo_cluster_checked FOLDERS cluster)
target_link_libraries(precedo_cluster_checked PUBLIC ${modules} precedo::precedo)

add_library(cluster_test_support STATIC fixture.c handlers.c proxy.c redis.c)
target_link_libraries(cluster_test_support PUBLIC precedo_test_support precedo_cluster_checked)
target_compile_definitions(cluster_test_support PRIVATE NODE_PROGRAM="$<TARGET_FILE:test_cluster_node>")

add_executable(test_cluster_node node_program.c handlers.c)
target_link_libraries(test_cluster_node PRIVATE precedo_test_support precedo_cluster_checked)
add_dependencies(cluster_test_support test_cluster_node)

set(sources connect_test.c job_test.c node_test.c outage_test.c steer_test.c url_test.c)
if(PkgConfig::precedo_hiredis_ssl IN_LIST modules)
    list(APPEND sources tls_test.c)
else()
    list(APPEND sources tls_absent_test.c)
endif()
precedo_criterion_test(cluster SOURCES ${sources} LIBRARY cluster_test_support)
precedo_plain_test(cluster_faults SOURCES faults.c LIBRARY cluster_test_support)
