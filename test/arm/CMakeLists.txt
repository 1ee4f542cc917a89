# The core's tests as a project of their own, which needs no library for the target but libc. See run.sh.
cmake_minimum_required(VERSION 3.22)
project(precedo_arm LANGUAGES C)

add_subdirectory(../.. precedo EXCLUDE_FROM_ALL)
include(../../cmake/Flags.cmake)
find_package(Threads REQUIRED)
enable_testing()
set(PRECEDO_BUILD_TESTS ON)

add_library(runner STATIC runner.c)
target_include_directories(runner PUBLIC . ..)
target_link_libraries(runner PUBLIC precedo_test_support)
add_library(PkgConfig::precedo_criterion ALIAS runner)

precedo_add_variant(precedo_checked WITHOUT process)
foreach(folder support os base queue core stress)
    add_subdirectory(../${folder} ${folder})
endforeach()
target_link_libraries(precedo_test_support PUBLIC precedo_checked)
