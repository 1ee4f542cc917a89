# The folders of libprecedo, lowest first. Each depends only on those listed before it.

add_subdirectory(os)
add_subdirectory(base)
add_subdirectory(queue)
add_subdirectory(core)
add_subdirectory(compose)
add_subdirectory(observe)
add_subdirectory(map)
add_subdirectory(process)
get_property(folders GLOBAL PROPERTY PRECEDO_FOLDERS)
precedo_add_library(precedo DESCRIPTION "${precedo_DESCRIPTION}" FOLDERS ${folders} PKG_CONFIG ck)

pkg_check_modules(precedo_hiredis IMPORTED_TARGET GLOBAL hiredis)
if(precedo_hiredis_FOUND)
    add_subdirectory(cluster)
endif()
