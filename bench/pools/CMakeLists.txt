# One adapter for each pool that is installed. The runner reports the others as skipped.
add_library(bench_jobs OBJECT jobs.c)
target_link_libraries(bench_jobs PUBLIC bench_harness)
add_library(bench_future STATIC future.c lacking.c)
target_link_libraries(bench_future PUBLIC bench_harness)

function(add_adapter name sources)
    add_library(bench_pool_${name} STATIC ${sources})
    target_link_libraries(bench_pool_${name} PUBLIC bench_harness ${ARGN})
    set_property(GLOBAL APPEND PROPERTY BENCH_POOLS ${name})
endfunction()

function(add_peer name sources)
    pkg_check_modules(peer_${name} QUIET IMPORTED_TARGET GLOBAL ${ARGN})
    if(peer_${name}_FOUND)
        add_adapter(${name} "${sources}" bench_future PkgConfig::peer_${name})
    endif()
endfunction()

add_adapter(precedo precedo.c precedo::precedo)
add_adapter(static precedo.c precedo::precedo_static)
add_adapter(heap "mutex_heap.c;submit.c" bench_future)
add_peer(glib "glib.c;submit.c" glib-2.0)
add_peer(apr "apr.c;submit.c" apr-util-1 apr-1)
if(CMAKE_CXX_COMPILER)
    set(CMAKE_POSITION_INDEPENDENT_CODE ON) # Qt's headers insist
    add_peer(qt qt.cpp Qt5Core)
    add_peer(tbb "tbb.cpp;submit.c" tbb)
endif()

# bench_add_pools(PROGRAM SOURCE...): links workloads written against pool.h with each adapter, as PROGRAM-<pool>.
function(bench_add_pools program)
    add_library(${program}_workloads OBJECT ${ARGN})
    target_link_libraries(${program}_workloads PUBLIC bench_harness)
    get_property(pools GLOBAL PROPERTY BENCH_POOLS)
    foreach(pool IN LISTS pools)
        bench_add_program(${program}-${pool} LINK ${program}_workloads bench_jobs bench_pool_${pool})
    endforeach()
endfunction()
