# The ways to declare a test. Each does nothing unless PRECEDO_BUILD_TESTS is on.

if(PRECEDO_BUILD_TESTS)
    enable_testing()
    pkg_check_modules(precedo_criterion REQUIRED IMPORTED_TARGET criterion)
endif()

# precedo_command_test(<name> COMMAND <target or program> <argument>... [TIMEOUT <seconds>] [LABELS <label>...])
# Passes when the command exits with 0. `./dev test` leaves out tests labelled "long".
function(precedo_command_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "TIMEOUT" "COMMAND;LABELS")
    if(NOT PRECEDO_BUILD_TESTS)
        return()
    endif()
    if(NOT arg_TIMEOUT)
        set(arg_TIMEOUT 120)
    endif()
    add_test(NAME ${name} COMMAND ${arg_COMMAND})
    # Without these options a race or a leak in a Criterion test still exits with 0.
    set_tests_properties(${name} PROPERTIES TIMEOUT ${arg_TIMEOUT} LABELS "${arg_LABELS}"
        ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1;TSAN_OPTIONS=halt_on_error=1;UBSAN_OPTIONS=print_stacktrace=1")
endfunction()

# precedo_plain_test(<name> SOURCES <file>... [LIBRARY <target>] [LINK <target>...] [ARGS <argument>...]
#                    [TIMEOUT <seconds>] [LABELS <label>...])
# A program with its own main, built as test_<name>. LIBRARY defaults to precedo_checked.
function(precedo_plain_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "LIBRARY;TIMEOUT" "SOURCES;LINK;ARGS;LABELS")
    if(NOT PRECEDO_BUILD_TESTS)
        return()
    endif()
    if(NOT arg_LIBRARY)
        set(arg_LIBRARY precedo_checked)
    endif()
    add_executable(test_${name} ${arg_SOURCES})
    target_include_directories(test_${name} PRIVATE "${precedo_SOURCE_DIR}/test")
    target_compile_options(test_${name} PRIVATE -UNDEBUG)
    target_link_libraries(test_${name} PRIVATE ${arg_LINK} ${arg_LIBRARY} Threads::Threads m)
    precedo_command_test(${name} COMMAND test_${name} ${arg_ARGS} TIMEOUT ${arg_TIMEOUT} LABELS ${arg_LABELS})
endfunction()

# precedo_criterion_test(<name> SOURCES <file>... [the other options of precedo_plain_test])
# A Criterion suite. Its tests run one at a time, as parallel runs can lose a timeout.
function(precedo_criterion_test name)
    if(NOT PRECEDO_BUILD_TESTS)
        return()
    endif()
    precedo_plain_test(${name} ${ARGN} LINK PkgConfig::precedo_criterion ARGS --jobs=1 LABELS criterion)
    # Criterion's macros take an optional message, which ISO C11 does not allow for.
    target_compile_options(test_${name} PRIVATE -Wno-pedantic)
    # Criterion exits with 0 when a filter matches nothing, and cannot start under ThreadSanitizer.
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "Tested: 0 ")
    if(PRECEDO_SANITIZE MATCHES "thread")
        set_tests_properties(${name} PROPERTIES DISABLED ON)
    endif()
endfunction()

# precedo_script_test(<name> <script> <argument>...)
# A shell script in the current folder, told about this build through its environment.
function(precedo_script_test name script)
    precedo_command_test(${name} COMMAND "${CMAKE_COMMAND}" -E env
        "CC=${CMAKE_C_COMPILER}" "SANITIZE=${PRECEDO_SANITIZE}" "GENERATOR=${CMAKE_GENERATOR}"
        "SOURCE_DIR=${precedo_SOURCE_DIR}" "BUILD_DIR=${precedo_BINARY_DIR}"
        "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
endfunction()
