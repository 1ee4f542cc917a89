# Install rules: libraries, headers, pkg-config files and the CMake package. All may be moved as one tree.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(PRECEDO_PACKAGE_DIR "${CMAKE_INSTALL_LIBDIR}/cmake/precedo")

# precedo_install_library(<name> <description> <pkg-config module>...)
function(precedo_install_library name description)
    if(NOT PRECEDO_INSTALL)
        return()
    endif()
    install(TARGETS ${name} ${name}_static EXPORT precedo)
    set_property(GLOBAL APPEND PROPERTY PRECEDO_PKG_CONFIG_MODULES ${ARGN})

    get_target_property(file_name ${name} OUTPUT_NAME)
    list(JOIN ARGN " " requires_private)
    set(requires "")
    if(NOT name STREQUAL "precedo")
        set(requires "precedo = ${precedo_VERSION}")
    endif()
    file(RELATIVE_PATH libdir_to_includedir "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    configure_file("${precedo_SOURCE_DIR}/cmake/precedo.pc.in" "${precedo_BINARY_DIR}/${file_name}.pc" @ONLY)
    install(FILES "${precedo_BINARY_DIR}/${file_name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

# Installs what the libraries share. Call it once they are all declared.
function(precedo_install_package)
    get_property(modules GLOBAL PROPERTY PRECEDO_PKG_CONFIG_MODULES)
    if(NOT modules)
        return()
    endif()
    list(REMOVE_DUPLICATES modules)
    set(unbuilt_headers "")
    if(NOT TARGET precedo_cluster)
        set(unbuilt_headers PATTERN cluster.h EXCLUDE)
    endif()
    install(DIRECTORY include/precedo TYPE INCLUDE ${unbuilt_headers})

    configure_file(cmake/precedo-config.cmake.in precedo-config.cmake @ONLY)
    write_basic_package_version_file(precedo-config-version.cmake COMPATIBILITY SameMajorVersion)
    install(EXPORT precedo NAMESPACE precedo:: FILE precedo-targets.cmake DESTINATION "${PRECEDO_PACKAGE_DIR}")
    install(FILES "${precedo_BINARY_DIR}/precedo-config.cmake" "${precedo_BINARY_DIR}/precedo-config-version.cmake"
            DESTINATION "${PRECEDO_PACKAGE_DIR}")
endfunction()
