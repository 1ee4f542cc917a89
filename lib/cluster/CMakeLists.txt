# libprecedo-cluster sees only what libprecedo exports, so it compiles the few helpers that it shares.
precedo_sources(
    agent.c cluster.c connection.c contact.c crew.c error.c format.c listener.c node.c packing.c remote.c
    server.c submit.c url.c waiting.c watchlist.c
    ../base/sized.c ../os/bell.c ../os/clock.c ../os/thread.c)

set(modules ck hiredis)
pkg_check_modules(precedo_hiredis_ssl QUIET IMPORTED_TARGET GLOBAL hiredis_ssl)
pkg_check_modules(precedo_openssl QUIET IMPORTED_TARGET GLOBAL openssl)
if(precedo_hiredis_ssl_FOUND AND precedo_openssl_FOUND)
    precedo_sources(tls.c)
    list(APPEND modules hiredis_ssl openssl)
else()
    precedo_sources(tls_absent.c)
endif()
set_property(GLOBAL PROPERTY PRECEDO_CLUSTER_MODULES ${modules})

# Joins the files in scripts/ into the two forms that scripts.h declares.
function(append_script variable name before after)
    file(READ scripts/${name}.lua text)
    set(${variable} "${${variable}}${before}${text}${after}\n" PARENT_SCOPE)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/${name}.lua)
endfunction()

set(common "")
append_script(common store "" "")
append_script(common timers "" "")
foreach(name census submit watch steer exchange)
    append_script(common ${name} "do\n" "end")
endforeach()
set(script "${common}")
append_script(script as_script "" "")
string(SHA1 script_sha1 "${script}")

set(library "#!lua name=@LIBRARY@\n${common}")
append_script(library as_library "" "")
string(SHA1 library_name "${library}")
set(library_name precedo_${library_name})
string(REPLACE "@LIBRARY@" ${library_name} library "${library}")

foreach(form script library)
    string(HEX "${${form}}" ${form})
    string(REGEX REPLACE "(..)" "0x\\1," ${form} "${${form}}")
endforeach()
configure_file(scripts.c.in scripts.c @ONLY)
set_property(GLOBAL APPEND PROPERTY PRECEDO_SOURCES_cluster "${CMAKE_CURRENT_BINARY_DIR}/scripts.c")

precedo_add_library(precedo_cluster DESCRIPTION "Precedo's jobs on other machines, over Redis or Valkey"
    FOLDERS cluster PKG_CONFIG ${modules})
