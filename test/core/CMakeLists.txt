add_library(core_scene STATIC scene.c)
target_link_libraries(core_scene PUBLIC precedo_test_support PkgConfig::precedo_criterion)

# core_test(<name> <topic>...): builds each <topic>_test.c, unoptimised as that halves the time it takes.
function(core_test name)
    list(TRANSFORM ARGN APPEND _test.c)
    precedo_criterion_test(${name} SOURCES ${ARGN} LINK core_scene precedo_test_support)
    target_compile_options(test_${name} PRIVATE -O0 -Wno-missing-field-initializers)
endfunction()

core_test(core_jobs arguments callback cancel deadlock nested order result shutdown stop wait)
core_test(core_scheduling bound pause position starvation urgent yield)
core_test(core_failure_and_time clock failures limits periodic progress retry)
core_test(core_threads guest workers)
core_test(core_fork fork)
core_test(core_memory memory)

target_link_options(test_core_failure_and_time PRIVATE LINKER:--wrap=clock_now,--wrap=clock_gettime,--wrap=futex_wait)

# A sanitizer's or an emulator's own memory would be measured too, and neither survives a fork among threads.
if(PRECEDO_SANITIZE OR CMAKE_CROSSCOMPILING)
    set_tests_properties(core_fork core_memory PROPERTIES DISABLED ON)
endif()
