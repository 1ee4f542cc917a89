option(PRECEDO_COVERAGE "Count the branches that the tests take in the library (needs GCC)" OFF)

add_library(save_counts OBJECT save_counts.c)
if(PRECEDO_COVERAGE)
    # Forced inlining would count the branches inside each atomic operation against its caller.
    target_compile_options(precedo_checked PRIVATE --coverage -fprofile-update=atomic -Dalways_inline=unused)
    target_link_options(precedo_checked INTERFACE --coverage LINKER:--wrap=_exit)
    target_sources(precedo_checked INTERFACE $<TARGET_OBJECTS:save_counts>)
endif()
