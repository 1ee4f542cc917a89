precedo_criterion_test(map LINK precedo_test_support
    SOURCES attempts_test.c bar_test.c for_each_test.c items.c map_test.c steering_test.c)
precedo_plain_test(map_races SOURCES races.c LINK precedo_test_support)

precedo_plain_test(map_races_without_fence SOURCES races.c fence_denied.c LINK precedo_test_support)
target_link_options(test_map_races_without_fence PRIVATE -Wl,--wrap=fence_heavy,--wrap=fence_heavy_is_allowed)

if(PRECEDO_BUILD_EXAMPLES)
    precedo_script_test(map_checksum checksum.sh $<TARGET_FILE:checksum>)
endif()
