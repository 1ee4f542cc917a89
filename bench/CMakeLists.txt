# The runner, and the contenders that it starts. All are built into this one directory.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
    set(CMAKE_CXX_STANDARD 17)
endif()

add_library(bench_harness STATIC harness/inputs.c harness/meters.c harness/protocol.c harness/work.c)
target_include_directories(bench_harness PUBLIC .)
target_link_libraries(bench_harness PUBLIC Threads::Threads)

add_executable(race
    runner/chart.c runner/launch.c runner/main.c runner/options.c runner/publish.c runner/race.c
    runner/results.c runner/support.c runner/table.c runner/verdict.c)
target_include_directories(race PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(race PRIVATE
    BENCH_PROGRAMS="${CMAKE_CURRENT_BINARY_DIR}" BENCH_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(race PRIVATE bench_harness m)

# bench_add_suite(NAME SOURCE): SOURCE defines `const bench_suite NAME_suite`; see runner/suite.h.
function(bench_add_suite name source)
    target_sources(race PRIVATE ${source})
    set_property(TARGET race APPEND_STRING PROPERTY SUITES "BENCH_SUITE(${name})\n")
endfunction()

# bench_add_program(NAME SOURCES file... [LINK library...]): a contender, which suites start as ./NAME.
function(bench_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LINK} bench_harness)
endfunction()

# bench_add_precedo(PROGRAM SOURCES file... [LINK library...]): workloads that call Precedo directly, as
# PROGRAM-precedo with the shared library and PROGRAM-static with the static one.
function(bench_add_precedo program)
    bench_add_program(${program}-precedo ${ARGN} LINK precedo::precedo)
    bench_add_program(${program}-static ${ARGN} LINK precedo::precedo_static)
endfunction()

add_subdirectory(pools)
add_subdirectory(java)

# The suites, in the order that they run.
add_subdirectory(core)
add_subdirectory(urgent)
add_subdirectory(compose)
add_subdirectory(process)
add_subdirectory(map)
add_subdirectory(overhead)
add_subdirectory(shapes)
add_subdirectory(operations)
add_subdirectory(cluster)
add_subdirectory(server)

get_target_property(suites race SUITES)
file(CONFIGURE OUTPUT suites.inc CONTENT "${suites}")
