# The library's own sources on a pretended machine. A sanitizer's runtime would clash with the seam's.
if(PRECEDO_SANITIZE)
    return()
endif()

get_target_property(folders precedo PRECEDO_FOLDERS)
list(REMOVE_ITEM folders os process)
precedo_add_variant(precedo_explored FOLDERS ${folders})
target_include_directories(precedo_explored BEFORE PUBLIC seam . "${precedo_SOURCE_DIR}")
target_link_options(precedo_explored INTERFACE LINKER:--wrap=pool_alloc,--wrap=pool_free,--wrap=pool_is_inherited)
foreach(call malloc calloc realloc aligned_alloc strdup vasprintf free)
    target_compile_definitions(precedo_explored PRIVATE ${call}=heap_${call})
endforeach()

# The compiler reports each plain access, as it would to ThreadSanitizer. -O1 keeps the mutants quick to build.
target_compile_options(precedo_explored PRIVATE -O1 -g -U_FORTIFY_SOURCE -fsanitize=thread
    "$<IF:$<C_COMPILER_ID:GNU>,--param=tsan-instrument-func-entry-exit=0,-fno-sanitize-thread-func-entry-exit>")

# What both machines need: the explorer's, and Relacy's in test/weak.
file(GLOB scenarios CONFIGURE_DEPENDS scenarios/*.c)
add_library(precedo_scenarios OBJECT seam/bell.c seam/heap.c seam/process.c scenario.c probe.c ${scenarios})
target_link_libraries(precedo_scenarios PUBLIC precedo_explored)

precedo_plain_test(explore LIBRARY precedo_explored LINK precedo_scenarios ARGS --random 500 TIMEOUT 600 SOURCES
    engine/fiber.c engine/history.c engine/main.c engine/report.c engine/schedule.c engine/scheduler.c engine/search.c)
target_compile_options(precedo_scenarios PRIVATE -O2 -g)
target_compile_options(test_explore PRIVATE -O2 -g)
precedo_script_test(explore_self self_test.sh $<TARGET_FILE:test_explore>)
