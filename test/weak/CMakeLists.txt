# The explorer's library and scenarios on Relacy. Only `./dev weak` builds it.
if(NOT TARGET precedo_explored)
    return()
endif()
option(PRECEDO_BUILD_WEAK "Build the weak-memory check (needs Relacy)" OFF)

# The C files are listed regardless, so that the linters know how to compile them.
add_library(precedo_weak_driver OBJECT EXCLUDE_FROM_ALL main.c sites.c)
target_include_directories(precedo_weak_driver PUBLIC "${precedo_SOURCE_DIR}/test")
target_link_libraries(precedo_weak_driver PUBLIC precedo_explored)

if(PRECEDO_BUILD_WEAK)
    # As shipped: an assertion's ACQUIRE load could stand in for an ordering that is missing.
    target_compile_options(precedo_explored PRIVATE -DNDEBUG)
    enable_language(CXX)
    add_executable(test_weak relacy.cpp)
    target_link_libraries(test_weak PRIVATE precedo_weak_driver precedo_scenarios)
    # Relacy changes stacks with a longjmp, which the fortified one refuses to do.
    target_compile_options(test_weak PRIVATE -O2 -U_FORTIFY_SOURCE -Wall)
endif()
