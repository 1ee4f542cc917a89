# Programs that use the public API only.

# precedo_example(<name> [<argument>...])
# Builds <name>.c. A test runs it with the arguments.
function(precedo_example name)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE precedo::precedo soil_water)
    precedo_command_test(example_${name} COMMAND ${name} ${ARGN})
endfunction()

add_subdirectory(model)
add_subdirectory(simserver)
add_subdirectory(timeline)

precedo_example(demo)
target_sources(demo PRIVATE demo_scene.c)
precedo_example(timeout_and_stop)
precedo_example(timeout_and_abandon)
precedo_example(checksum "${precedo_SOURCE_DIR}/include")

if(TARGET precedo_cluster)
    add_subdirectory(cluster)
endif()
