# Turns the folders under lib/ into libraries: the ones that ship, and variants for the tests.

include(CheckCSourceCompiles)
include(CMakePushCheckState)

# precedo_sources(<file>...)
# Lists the sources of the current folder under lib/.
function(precedo_sources)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
    set_property(GLOBAL APPEND PROPERTY PRECEDO_SOURCES_${folder} ${ARGN})
    set_property(GLOBAL APPEND PROPERTY PRECEDO_FOLDERS ${folder})
endfunction()

# precedo_compile_folders(<target> <PUBLIC|PRIVATE> <folder>...)
# Compiles the folders into the target. The scope says whether its users see the private headers.
function(precedo_compile_folders target scope)
    foreach(folder IN LISTS ARGN)
        get_property(sources GLOBAL PROPERTY PRECEDO_SOURCES_${folder})
        if(NOT sources)
            message(FATAL_ERROR "${target}: lib/${folder} lists no sources")
        endif()
        target_sources(${target} PRIVATE ${sources})
    endforeach()
    target_include_directories(${target} ${scope} "${precedo_SOURCE_DIR}/include" "${precedo_SOURCE_DIR}/lib")
    target_link_libraries(${target} ${scope} PkgConfig::precedo_ck Threads::Threads)
endfunction()

# precedo_add_variant(<target> [FOLDERS <folder>...] [WITHOUT <folder>...])
# Compiles the library again, as an archive with its assertions on and its internals in reach.
# FOLDERS defaults to those of libprecedo. Add flags and replacement sources to the target as usual.
function(precedo_add_variant target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;WITHOUT")
    if(NOT arg_FOLDERS)
        get_target_property(arg_FOLDERS precedo PRECEDO_FOLDERS)
    endif()
    list(REMOVE_ITEM arg_FOLDERS ${arg_WITHOUT})
    add_library(${target} STATIC EXCLUDE_FROM_ALL)
    precedo_compile_folders(${target} PUBLIC ${arg_FOLDERS})
    target_compile_options(${target} PUBLIC -UNDEBUG)
endfunction()

# Sets lto_flag and lto_link_flags in the caller, if link-time optimisation is wanted and works.
function(precedo_find_lto_flags)
    set(lto_flag "" PARENT_SCOPE)
    set(lto_link_flags "" PARENT_SCOPE)
    if(NOT PRECEDO_LTO OR PRECEDO_SANITIZE OR CMAKE_BUILD_TYPE STREQUAL "Debug")
        return()
    endif()
    cmake_push_check_state(RESET)
    set(CMAKE_REQUIRED_FLAGS -flto) # Clang needs a linker plugin that may not be installed.
    check_c_source_compiles("int main(void) { return 0; }" PRECEDO_LTO_WORKS)
    cmake_pop_check_state()
    if(PRECEDO_LTO_WORKS)
        set(lto_flag -flto PARENT_SCOPE)
        set(lto_link_flags -flto PARENT_SCOPE)
        if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
            set(lto_link_flags -flto -flto-partition=one PARENT_SCOPE)
        endif()
    endif()
endfunction()

# Links an object library into one file of plain machine code in which only the API is global, so that
# the archive made of it needs no LTO from its users and its internal names cannot clash with theirs.
function(precedo_seal_objects objects output)
    separate_arguments(flags UNIX_COMMAND "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS}")
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
        list(APPEND flags -flinker-output=nolto-rel)
    else()
        # Clang would copy a sanitizer's or the profiler's runtime into the file.
        list(FILTER flags EXCLUDE REGEX "^-(fsanitize|fprofile|-coverage)")
        list(APPEND flags $<$<BOOL:${CMAKE_C_COMPILER_TARGET}>:--target=${CMAKE_C_COMPILER_TARGET}>)
    endif()
    add_custom_command(
        OUTPUT "${output}"
        COMMAND "${CMAKE_C_COMPILER}" ${flags} ${lto_link_flags} -fPIC -r -nostdlib
                -Wl,--force-group-allocation "$<TARGET_OBJECTS:${objects}>" -o "${output}"
        COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=precedo_* --localize-hidden "${output}"
        DEPENDS ${objects} "$<TARGET_OBJECTS:${objects}>"
        COMMENT "Sealing ${objects}"
        COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# precedo_add_library(<name> DESCRIPTION <text> FOLDERS <folder>... [PKG_CONFIG <module>...])
# Builds and installs a shared and a static library from one set of objects. The name precedo gives
# libprecedo, precedo::precedo and precedo::precedo_static. A name precedo_<x> gives libprecedo-<x>,
# precedo::<x> and precedo::<x>_static, which link libprecedo. Each pkg-config module must already have
# been found, as PkgConfig::precedo_<module>.
function(precedo_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESCRIPTION" "FOLDERS;PKG_CONFIG")
    string(REPLACE "_" "-" file_name ${name})
    string(REPLACE "precedo_" "" export_name ${name})
    list(TRANSFORM arg_PKG_CONFIG PREPEND PkgConfig::precedo_ OUTPUT_VARIABLE dependencies)
    precedo_find_lto_flags()

    add_library(${name}_objects OBJECT)
    precedo_compile_folders(${name}_objects PRIVATE ${arg_FOLDERS})
    target_link_libraries(${name}_objects PRIVATE ${dependencies})
    target_compile_options(${name}_objects PRIVATE -fno-semantic-interposition ${lto_flag})
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
        # Or a prefetch for writing fetches only for reading. CPUs without the instruction skip it.
        target_compile_options(${name}_objects PRIVATE -mprfchw)
    endif()
    set_target_properties(${name}_objects PROPERTIES
        POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF)

    # nodelete: a thread that has used the library runs code in it as it exits, even after a dlclose.
    set(version_script "${precedo_SOURCE_DIR}/cmake/precedo.map")
    add_library(${name} SHARED $<TARGET_OBJECTS:${name}_objects>)
    target_link_options(${name} PRIVATE ${lto_link_flags}
        "LINKER:--version-script=${version_script}" LINKER:-Bsymbolic-functions LINKER:-z,nodelete)
    set_target_properties(${name} PROPERTIES
        VERSION ${precedo_VERSION} SOVERSION ${precedo_VERSION_MAJOR} LINK_DEPENDS "${version_script}"
        PRECEDO_FOLDERS "${arg_FOLDERS}")

    set(sealed "${CMAKE_CURRENT_BINARY_DIR}/${name}-$<CONFIG>.o")
    precedo_seal_objects(${name}_objects "${sealed}" "${lto_link_flags}")
    add_library(${name}_static STATIC "${sealed}")

    foreach(suffix "" _static)
        set(target ${name}${suffix})
        add_library(precedo::${export_name}${suffix} ALIAS ${target})
        set_target_properties(${target} PROPERTIES
            OUTPUT_NAME ${file_name} EXPORT_NAME ${export_name}${suffix} LINKER_LANGUAGE C)
        target_include_directories(${target} INTERFACE
            "$<BUILD_INTERFACE:${precedo_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
        target_link_libraries(${target} PRIVATE ${dependencies} Threads::Threads)
        if(NOT name STREQUAL "precedo")
            target_link_libraries(${target} PUBLIC precedo${suffix})
            set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN)
        endif()
    endforeach()

    # A parent project builds an optional library only if it links or installs it.
    if(NOT name STREQUAL "precedo" AND NOT PROJECT_IS_TOP_LEVEL AND NOT PRECEDO_INSTALL)
        set_target_properties(${name} ${name}_static ${name}_objects PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()

    precedo_install_library(${name} "${arg_DESCRIPTION}" ${arg_PKG_CONFIG})
endfunction()
