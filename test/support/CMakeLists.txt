option(PRECEDO_TEST_SANITIZERS "Also run the stress and fault tests under sanitizers" OFF)

set(sources caller.c gate.c jobs.c probes.c require.c trail.c)

# Uses only the public headers, so it links with any variant of the library.
add_library(precedo_test_support STATIC ${sources})
target_include_directories(precedo_test_support PUBLIC "${precedo_SOURCE_DIR}/include" "${precedo_SOURCE_DIR}/test")
target_link_libraries(precedo_test_support PUBLIC Threads::Threads)

add_library(heap_pool INTERFACE)
target_sources(heap_pool INTERFACE heap_pool.c)

# The library and this folder together, under one sanitizer whatever the rest of the build uses.
function(add_sanitized_variant target sanitizers)
    precedo_add_variant(${target})
    target_sources(${target} PRIVATE ${sources})
    target_include_directories(${target} PUBLIC "${precedo_SOURCE_DIR}/test")
    target_compile_options(${target} PUBLIC -O1 -fsanitize=${sanitizers} -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=${sanitizers})
endfunction()

if(PRECEDO_TEST_SANITIZERS)
    if(PRECEDO_SANITIZE)
        message(FATAL_ERROR "PRECEDO_TEST_SANITIZERS chooses its own sanitizers: leave PRECEDO_SANITIZE empty")
    endif()
    add_sanitized_variant(precedo_address address,undefined)
    add_sanitized_variant(precedo_thread thread)
endif()
