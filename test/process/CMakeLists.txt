add_executable(test_process_program program.c handlers.c)
target_include_directories(test_process_program PRIVATE ..)
target_link_libraries(test_process_program PRIVATE precedo_checked)

precedo_criterion_test(process SOURCES
    call_test.c crash_test.c frame_test.c guest_test.c map_test.c set_test.c fixture.c frame_check.c handlers.c)
target_compile_definitions(test_process PRIVATE TEST_PROGRAM="$<TARGET_FILE:test_process_program>")
if(PRECEDO_SANITIZE)
    target_compile_definitions(test_process PRIVATE SANITIZED)
endif()
add_dependencies(test_process test_process_program)

precedo_plain_test(process_stress SOURCES stress.c handlers.c LINK precedo_test_support)
if(PRECEDO_TEST_SANITIZERS)
    precedo_plain_test(process_stress_address SOURCES stress.c handlers.c LIBRARY precedo_address)

    add_executable(test_process_stress_thread stress.c handlers.c)
    target_link_libraries(test_process_stress_thread PRIVATE precedo_thread)
    precedo_command_test(process_stress_thread
        COMMAND "${precedo_SOURCE_DIR}/test/stress/unrandomised.sh" $<TARGET_FILE:test_process_stress_thread>)
endif()

# Every build compiles the fuzz target; only that of `./dev fuzz`, which clang instruments, can link it.
add_library(fuzz_frame_objects OBJECT frame_fuzz.c frame_check.c)
target_include_directories(fuzz_frame_objects PRIVATE ..)
target_compile_options(fuzz_frame_objects PRIVATE -UNDEBUG)
target_link_libraries(fuzz_frame_objects PUBLIC precedo_checked)
if(CMAKE_C_FLAGS MATCHES "-fsanitize=fuzzer-no-link")
    add_executable(fuzz_frame)
    target_link_libraries(fuzz_frame PRIVATE fuzz_frame_objects)
    target_link_options(fuzz_frame PRIVATE -fsanitize=fuzzer LINKER:--wrap=precedo_bytes_create)
endif()
