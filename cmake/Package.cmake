# One Debian package with the libraries, the headers and the reference.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Precedo maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Runs jobs by priority on a fixed set of threads. A caller can wait for a job,
wait with a timeout, change its priority or cancel it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_NAME libprecedo-dev)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

# The pkg-config files and the static libraries need these.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libck-dev)
if(TARGET precedo_cluster)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libhiredis-dev")
endif()

include(CPack)
