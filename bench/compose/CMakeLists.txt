bench_add_suite(compose suite.c)
bench_add_precedo(compose SOURCES graphs.c main.c timers.c)

bench_add_suite(loop suite.c)
pkg_check_modules(peer_libuv QUIET IMPORTED_TARGET libuv)
if(peer_libuv_FOUND)
    bench_add_program(loop-libuv SOURCES loop.c loop_libuv.c LINK PkgConfig::peer_libuv)
    bench_add_precedo(loop SOURCES loop.c loop_precedo.c LINK PkgConfig::peer_libuv)
endif()
