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

# embed_script(<NAME> <file>...): adds SCRIPT_<NAME>, made of store.lua and the files, to scripts.c.
function(embed_script name)
    set(text "")
    foreach(part store ${ARGN})
        file(READ scripts/${part}.lua part_text)
        string(APPEND text "${part_text}")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/${part}.lua)
    endforeach()
    string(SHA1 digest "${text}")
    string(HEX "${text}" bytes)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    set(scripts "${scripts}    [SCRIPT_${name}] = {\"${digest}\", (const char[]){${bytes}0}},\n" PARENT_SCOPE)
endfunction()

set(scripts "")
embed_script(CENSUS census)
embed_script(SUBMIT submit)
embed_script(WATCH watch)
embed_script(STEER steer)
embed_script(TICK timers tick)
embed_script(EXCHANGE timers exchange)
file(CONFIGURE OUTPUT scripts.c
    CONTENT "#include \"cluster/scripts.h\"\n\nconst struct script_source script_sources[] = {\n${scripts}};\n")
set_property(GLOBAL APPEND PROPERTY PRECEDO_SOURCES_cluster "${CMAKE_CURRENT_BINARY_DIR}/scripts.c")

precedo_add_library(precedo_cluster DESCRIPTION "Precedo's jobs on other machines, over Redis or Valkey"
    FOLDERS cluster PKG_CONFIG ${modules})
