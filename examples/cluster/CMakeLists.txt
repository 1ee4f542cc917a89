foreach(name node demo)
    add_executable(cluster_${name} ${name}.c)
    target_link_libraries(cluster_${name} PRIVATE precedo::cluster soil_water)
endforeach()

precedo_command_test(example_cluster COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/with-server.sh"
    "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${CMAKE_CURRENT_BINARY_DIR}")
