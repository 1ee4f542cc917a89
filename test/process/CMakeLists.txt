add_executable(test_process_program program.c handlers.c)
target_include_directories(test_process_program PRIVATE ..)
target_link_libraries(test_process_program PRIVATE precedo_checked)

precedo_criterion_test(process SOURCES
    call_test.c crash_test.c frame_test.c guest_test.c set_test.c fixture.c frame_check.c handlers.c)
target_compile_definitions(test_process PRIVATE TEST_PROGRAM="$<TARGET_FILE:test_process_program>")
add_dependencies(test_process test_process_program)
