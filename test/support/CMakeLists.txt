# Uses only the public headers, so it links with any variant of the library.
add_library(precedo_test_support STATIC caller.c gate.c jobs.c probes.c require.c trail.c)
target_include_directories(precedo_test_support PUBLIC "${precedo_SOURCE_DIR}/include" "${precedo_SOURCE_DIR}/test")
target_link_libraries(precedo_test_support PUBLIC Threads::Threads)
