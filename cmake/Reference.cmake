# The reference, generated from the public headers. An undocumented symbol or a broken link fails it.

find_package(Doxygen REQUIRED)

set(reference "${precedo_BINARY_DIR}/reference")
file(GLOB headers CONFIGURE_DEPENDS "${precedo_SOURCE_DIR}/include/precedo/*.h")
configure_file(cmake/Doxyfile.in Doxyfile @ONLY)

add_custom_command(
    OUTPUT reference.stamp
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${reference}"
    COMMAND Doxygen::doxygen Doxyfile
    COMMAND "${CMAKE_COMMAND}" "-DXML=${reference}/xml" -P "${CMAKE_CURRENT_LIST_DIR}/CheckDocumented.cmake"
    COMMAND "${CMAKE_COMMAND}" -E touch reference.stamp
    DEPENDS ${headers} "${precedo_BINARY_DIR}/Doxyfile" cmake/reference.dox
    COMMENT "Generating the reference"
    VERBATIM)
add_custom_target(precedo_reference ALL DEPENDS reference.stamp)

if(PRECEDO_INSTALL)
    install(DIRECTORY "${reference}/html" TYPE DOC)
    # Doxygen also writes a page for each struct field, under names that are not ours to take.
    install(DIRECTORY "${reference}/man/man3" TYPE MAN FILES_MATCHING REGEX "/(precedo_|PRECEDO_|[a-z_]+[.]h[.])[^/]*$")
endif()
