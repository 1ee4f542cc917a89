set(sources acts.c bursts.c compose.c executors.c futures.c groups.c loops.c main.c races.c round.c shelf.c
    statistics.c task.c)

precedo_plain_test(stress SOURCES ${sources} LINK precedo_test_support ARGS --seconds 1 --burst 2048)

# `./dev soak` runs the library as it ships.
add_executable(soak EXCLUDE_FROM_ALL ${sources})
target_link_libraries(soak PRIVATE precedo_test_support precedo::precedo)

if(PRECEDO_TEST_SANITIZERS)
    precedo_plain_test(stress_address SOURCES ${sources} LIBRARY precedo_address LINK heap_pool ARGS --seconds 3)

    add_executable(test_stress_thread ${sources})
    target_link_libraries(test_stress_thread PRIVATE precedo_thread)
    precedo_command_test(stress_thread
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/unrandomised.sh" $<TARGET_FILE:test_stress_thread> --seconds 4)
endif()
